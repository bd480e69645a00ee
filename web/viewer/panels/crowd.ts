// The size of the crowd, its levels of detail, and what a frame of it costs.
import type { Session } from "../session";
import { LOD_COLOURS } from "../stage/crowd";
import type { Stage } from "../stage/stage";
import { h, setAttribute, setShown, setText } from "../ui/dom";
import { clamp, counted } from "../ui/format";
import { meters } from "../ui/meter";
import { button, section } from "../ui/widgets";

const PRESETS = [0, 100, 1000, 5000];

export function crowdPanel(session: Session, stage: Stage): HTMLElement {
    const resize = (wanted: number) => {
        const count = clamp(Math.round(wanted) || 0, 0, session.status?.can.crowd ?? 0);
        stage.survey(count);
        session.send({ type: "camera", ...stage.eye() });
        session.send({ type: "crowd", count });
    };
    const presets = PRESETS.map((count) =>
        button("small", () => resize(count), count > 0 ? count.toLocaleString("en") : "None"),
    );
    const size = h("input", { type: "number", min: 0, step: 1, value: 0 });
    size.addEventListener("change", () => resize(size.valueAsNumber));
    const tint = h("input", { type: "checkbox", role: "switch", checked: stage.options.lods });
    tint.addEventListener("change", () => {
        stage.options.lods = tint.checked;
        stage.invalidate();
    });
    const [cost, each, posed] = [
        h("p", { class: "figure" }),
        h("p", { class: "hint" }),
        h("p", { class: "hint" }),
    ];
    const levels = meters();
    const detail = section(
        "Levels of detail",
        levels.element,
        h("label", { class: "param flag" }, h("span", { class: "name" }, "Colour by level"), tint),
        posed,
    );

    let toldCamera = "";
    session.on("online", () => (toldCamera = ""));
    session.on("status", ({ can }) => {
        size.max = String(can.crowd);
        presets.forEach((preset, index) => (preset.disabled = PRESETS[index] > can.crowd));
    });
    session.on("frame", ({ crowd, cost: seconds }) => {
        const count = crowd?.count ?? 0;
        if (document.activeElement !== size) size.value = String(count);
        presets.forEach((preset, index) =>
            setAttribute(preset, "aria-pressed", PRESETS[index] === count),
        );
        setText(cost, seconds === null ? "Not measured" : `${(1e3 * seconds).toFixed(2)} ms`);
        setText(
            each,
            seconds === null
                ? ""
                : `${((1e6 * seconds) / (count + 1)).toFixed(2)} µs a character in the native process, without drawing.`,
        );
        setShown(detail, count > 0);
        if (!crowd || count === 0) return;

        levels.update(
            crowd.lods.map((members, lod) => ({
                name: `Level ${lod}`,
                share: members / count,
                value: members.toLocaleString("en"),
            })),
        );
        [...levels.element.children].forEach((row, lod) =>
            (row as HTMLElement).style.setProperty("--live", LOD_COLOURS[lod]),
        );
        setText(
            posed,
            crowd.posed < count
                ? `All are animated. The page gets ${counted(crowd.posed, "pose")}, and draws the rest as pawns.`
                : "",
        );
        const camera = stage.eye();
        if (JSON.stringify(camera) !== toldCamera) session.send({ type: "camera", ...camera });
        toldCamera = JSON.stringify(camera);
    });
    return h(
        "div",
        {},
        section(
            "Crowd",
            h("div", { class: "presets" }, ...presets),
            h(
                "label",
                { class: "param scalar" },
                h("span", { class: "name" }, "Other characters"),
                size,
            ),
        ),
        section("Cost of a frame", cost, each),
        detail,
    );
}
