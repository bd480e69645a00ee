// A blend space as a pad: its samples, swollen by their weights, and a handle for its parameters.
import { runsOf, totalWeight } from "../graph/reading";
import type { BlendSpace, Frame, Graph } from "../protocol";
import type { Session } from "../session";
import { arrows, h, type Live, onDrag, onKeys, setShare, setShown, setText } from "../ui/dom";
import { clamp, short } from "../ui/format";

const KEY_STEP = 0.05;

export function pad(
    session: Session,
    graph: Graph,
    { node, axes, samples }: BlendSpace,
): Live<Frame> {
    const params = axes.map(({ param }) => graph.params.findIndex(({ name }) => name === param));
    const sharesOf = (at: number[]) =>
        axes.map(({ range: [low, high] }, axis) =>
            clamp((at[axis] - low) / (high - low) || 0, 0, 1),
        );
    const put = (element: HTMLElement, [x, y]: number[]) => {
        element.style.left = `${100 * x}%`;
        element.style.top = `${100 * (1 - y)}%`;
    };
    const dots = samples.map(({ clip, at }) => {
        const dot = h(
            "span",
            { class: "sample", title: `${clip} at ${at.map(short).join(", ")}` },
            h("small", {}, clip),
        );
        put(dot, sharesOf(at));
        return dot;
    });
    const handle = h("span", { class: "handle" });
    const area = h("div", { class: "pad-area" }, ...dots, handle);
    const title = graph.nodes[node].name ?? graph.nodes[node].key;
    const surface = h(
        "div",
        {
            class: "pad",
            tabindex: 0,
            role: "application",
            "aria-label": `Blend space ${title}. Arrows move it.`,
        },
        area,
    );
    const readout = h("small");

    // Where it was last put, until the frames have caught up, so that quick presses add up.
    let moved = { shares: [0, 0], at: -Infinity };
    let shown = [0, 0];
    const move = (shares: number[]) => {
        moved = { shares: shares.map((share) => clamp(share, 0, 1)), at: performance.now() };
        axes.forEach(({ param, range: [low, high] }, axis) => {
            if (param)
                session.act({
                    type: "set",
                    param,
                    value: [low + moved.shares[axis] * (high - low)],
                });
        });
    };
    onDrag(surface, ({ clientX, clientY }) => {
        const { left, bottom, width, height } = area.getBoundingClientRect();
        move([(clientX - left) / width, (bottom - clientY) / height]);
    });
    onKeys(
        surface,
        arrows((x, y) => {
            const from = performance.now() - moved.at < 600 ? moved.shares : shown;
            move([from[0] + KEY_STEP * x, from[1] - KEY_STEP * y]);
        }),
    );

    return {
        element: h(
            "div",
            { class: "param" },
            h("div", { class: "caption" }, h("span", { class: "name" }, title), readout),
            surface,
        ),
        update(frame) {
            const clips = runsOf(frame, node).flatMap((run) => run.clips);
            samples.forEach(({ clip }, index) =>
                setShare(dots[index], totalWeight(clips.filter(({ name }) => name === clip))),
            );
            const at = params.map((param) => frame.params[param]?.[0] ?? NaN);
            shown = sharesOf(at);
            put(handle, shown);
            setShown(
                handle,
                params.every((param) => param >= 0),
            );
            setText(
                readout,
                axes
                    .map(({ expression }, axis) =>
                        params[axis] < 0 ? expression : `${expression} ${at[axis].toFixed(2)}`,
                    )
                    .join(", "),
            );
        },
    };
}
