// What the model is made of, and its bones, one of which can be pointed out on the stage.
import type { Scene } from "../protocol";
import type { Session } from "../session";
import type { Stage } from "../stage/stage";
import { h, setText } from "../ui/dom";
import { counted } from "../ui/format";
import { button, SearchList } from "../ui/widgets";

const DEEPEST_INDENT = 14;

function summarise({ bones, surfaces, morphs, sockets, avatar }: Scene): string {
    const triangles = surfaces.reduce((sum, { indices }) => sum + indices.length / 3, 0);
    const counts = Object.entries({
        bone: bones.length,
        triangle: triangles,
        morph: morphs.length,
        socket: sockets.length,
    });
    const parts = counts
        .filter(([, count]) => count > 0)
        .map(([noun, count]) => counted(count, noun));
    const credit = avatar
        ? [avatar.title, avatar.authors, avatar.licence].filter(Boolean).join(" · ")
        : "";
    return `${parts.join(", ")}\n${credit}`.trim();
}

export function rigPanel(session: Session, stage: Stage): HTMLElement {
    const summary = h("p", { class: "hint rig-summary" });
    const position = h("p", { class: "bone-position" });
    const list = new SearchList("bones");
    const showPosition = () => {
        const { bone } = stage.options;
        const matrix = bone >= 0 && session.arrays?.bones.subarray(12 * bone, 12 * bone + 12);
        setText(
            position,
            matrix
                ? `In model space: ${[3, 7, 11].map((at) => matrix[at].toFixed(3)).join(", ")}`
                : "",
        );
    };
    const choose = (bone: number) => {
        stage.options.bone = bone === stage.options.bone ? -1 : bone;
        stage.invalidate();
        list.mark(stage.options.bone);
        showPosition();
    };
    session.on("scene", (scene) => {
        const depths: number[] = [];
        const children = scene.bones.map((): number[] => []);
        const roots: number[] = [];
        scene.bones.forEach(({ parent }, bone) => {
            depths.push(parent < 0 ? 0 : depths[parent] + 1);
            (children[parent] ?? roots).push(bone);
        });
        const order: number[] = [];
        for (const stack = roots.reverse(); stack.length > 0;) {
            order.push(stack.pop()!);
            stack.push(...children[order[order.length - 1]].reverse());
        }
        const rows = scene.bones.map(({ name }, bone) => {
            const element = button(
                "row",
                () => choose(bone),
                h("span", { class: "name", title: name }, name),
            );
            element.style.setProperty("--depth", String(Math.min(depths[bone], DEEPEST_INDENT)));
            return { name, element, id: bone };
        });
        setText(summary, summarise(scene));
        list.set(order.map((bone) => rows[bone]));
        choose(-1);
    });
    session.on("frame", showPosition);
    return h("div", { class: "rig" }, summary, list.element, position);
}
