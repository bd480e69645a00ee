// What lies over the stage: its overlays' switches, and a word on what is being shown.
import type { Frame, Graph } from "../protocol";
import type { Session } from "../session";
import type { Stage } from "../stage/stage";
import { h, setAttribute, setShown, setText } from "../ui/dom";
import { seconds } from "../ui/format";
import type { IconName } from "../ui/icons";
import { iconButton } from "../ui/widgets";

function describe(frame: Frame, graph: Graph): [tone: string, mode: string, what: string] {
    if (frame.clip) return ["clip", "Clip", graph.clips[frame.clip.index].name];
    const what = [
        ...frame.machines.map(({ current }) => current),
        ...frame.montages.map(({ name }) => name),
    ]
        .filter(Boolean)
        .join(" · ");
    if (frame.mode === "past")
        return ["waiting", `${seconds(frame.history.end - frame.time)} ago`, what];
    return frame.paused ? ["idle", "Paused", what] : ["good", "Live", what];
}

export function stageTools(session: Session, stage: Stage) {
    const toggle = (
        option: "skeleton" | "sockets" | "trail" | "targets",
        name: IconName,
        label: string,
        key: string,
    ) => {
        const element = iconButton(
            name,
            label,
            () => {
                stage.options[option] = !stage.options[option];
                setAttribute(element, "aria-pressed", stage.options[option]);
                stage.invalidate();
            },
            key,
        );
        setAttribute(element, "aria-pressed", stage.options[option]);
        return element;
    };
    const buttons = {
        skeleton: toggle("skeleton", "skeleton", "Skeleton", "B"),
        sockets: toggle("sockets", "socket", "Sockets", "S"),
        trail: toggle("trail", "trail", "Trajectory", "T"),
        targets: toggle("targets", "target", "IK targets", "A"),
        frame: iconButton("fit", "Frame the character", () => stage.reframe(), "F"),
    };
    const [mode, what] = [h("b", { class: "signal" }), h("span")];
    const badge = h("p", { class: "badge", hidden: true }, mode, what);
    session.on("scene", ({ sockets, surfaces }) => {
        buttons.sockets.disabled = sockets.length === 0;
        buttons.skeleton.disabled = surfaces.length === 0;
    });
    buttons.targets.hidden = true;
    session.on("online", () => (badge.hidden = true));
    session.on("frame", (frame) => {
        const now = describe(frame, session.graph!);
        badge.hidden = false;
        if (frame.targets.length > 0) setShown(buttons.targets, true);
        setAttribute(mode, "data-tone", now[0]);
        setText(mode, now[1]);
        setText(what, now[2]);
    });
    const tools = h(
        "div",
        { class: "tools", role: "group", "aria-label": "Stage" },
        ...Object.values(buttons),
    );
    return { element: h("div", { class: "stage-bar" }, badge, tools), buttons };
}
