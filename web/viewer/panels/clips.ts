// The clips, any of which can be previewed on its own.
import type { Session } from "../session";
import { h } from "../ui/dom";
import { seconds } from "../ui/format";
import { button, SearchList } from "../ui/widgets";

export function clipList(session: Session): SearchList {
    const list = new SearchList("clips");
    const preview = (index: number) => {
        session.send({ type: "clip", index: session.frame?.clip?.index === index ? null : index });
    };
    session.on("graph", ({ clips }) => {
        list.set(
            clips.map(({ name, duration, loop, additive }, index) => {
                const tag =
                    (additive || loop) &&
                    h("span", { class: "tag" }, additive ? "additive" : "loop");
                const element = button(
                    "row",
                    () => preview(index),
                    h("span", { class: "name", title: name }, name),
                    tag,
                    h("small", {}, seconds(duration)),
                );
                return { name, element, id: index };
            }),
        );
    });
    session.on("frame", ({ clip }) => list.mark(clip?.index ?? -1));
    return list;
}
