// A control for each type of parameter.
import { Euler, MathUtils, Quaternion } from "three";
import type { Param } from "../protocol";
import { h, type Live, setShare } from "../ui/dom";
import { roundStep, short } from "../ui/format";

/** Sends a new value, of as many numbers as the control was given. */
type Change = (value: number[]) => void;

/** For this long after an edit, frames that were already on their way must not undo it. */
const HOLD_MS = 600;

function field(input: HTMLInputElement, change: (value: number) => void): Live<number> {
    let edited = -Infinity;
    input.addEventListener("input", () => {
        edited = performance.now();
        if (input.type === "checkbox") change(Number(input.checked));
        else if (Number.isFinite(input.valueAsNumber)) change(input.valueAsNumber);
    });
    const update = (value: number) => {
        const typing = input.type === "number" && input === document.activeElement;
        if (typing || performance.now() - edited < HOLD_MS) return;
        if (input.type === "checkbox") input.checked = value !== 0;
        else if (input.value !== short(value)) input.value = short(value);
    };
    return { element: input, update };
}

const numberInput = (label: string, step: number | "any") =>
    h("input", { type: "number", step, "aria-label": label });

function scalar({ name, type, range: [low, high] }: Param, change: Change): Live<number[]> {
    const whole = type === "int";
    const step = whole ? 1 : roundStep((high - low) / 200 || 0.01);
    const [min, max] = [Math.floor(low / step + 1e-3), Math.ceil(high / step - 1e-3)].map((steps) =>
        Number((steps * step).toPrecision(9)),
    );
    const range = h("input", { type: "range", min, max, step, "aria-label": name });
    const set = (value: number) => change([whole ? Math.round(value) : value]);
    const slider = field(range, set);
    const box = field(numberInput(`${name} value`, whole ? 1 : "any"), set);
    return {
        element: h(
            "div",
            { class: "param scalar" },
            h("span", { class: "name", title: name }, name),
            box.element,
            range,
        ),
        update([value]) {
            slider.update(value);
            box.update(value);
            setShare(range, (range.valueAsNumber - min) / (max - min));
        },
    };
}

function flag({ name }: Param, change: Change): Live<number[]> {
    const toggle = field(h("input", { type: "checkbox", role: "switch" }), (value) =>
        change([value]),
    );
    return {
        element: h(
            "label",
            { class: "param flag" },
            h("span", { class: "name" }, name),
            toggle.element,
        ),
        update: ([value]) => toggle.update(value),
    };
}

function triple(label: string, change: Change): Live<number[]> {
    const inputs = ["x", "y", "z"].map((axis) => numberInput(`${label} ${axis}`, "any"));
    const fields = inputs.map((input) =>
        field(input, () => change(inputs.map((each) => each.valueAsNumber || 0))),
    );
    return {
        element: h("div", { class: "triple" }, ...inputs),
        update: (value) => fields.forEach((each, axis) => each.update(value[axis])),
    };
}

/** A quaternion, as the degrees that graph files use: roll about Z, pitch about X, then yaw about Y. */
function angles(label: string, change: Change): Live<number[]> {
    let typed: { degrees: number[]; turn: Quaternion } | null = null;
    const control = triple(label, (degrees) => {
        const [x, y, z] = degrees.map((angle) => MathUtils.degToRad(angle));
        typed = { degrees, turn: new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ")) };
        change(typed.turn.toArray());
    });
    const update = (value: number[]) => {
        const turn = new Quaternion().fromArray(value).normalize();
        // Other angles give the same turn, but those that were typed should stay.
        if (typed && typed.turn.angleTo(turn) < 1e-3) return control.update(typed.degrees);
        const { x, y, z } = new Euler().setFromQuaternion(turn, "YXZ");
        control.update([x, y, z].map((angle) => MathUtils.radToDeg(angle)));
    };
    return { element: control.element, update };
}

const PARTS = {
    vector: [{ title: "", start: 0, size: 3 }],
    quaternion: [{ title: "degrees", start: 0, size: 4 }],
    transform: [
        { title: "position", start: 0, size: 3 },
        { title: "degrees", start: 3, size: 4 },
        { title: "scale", start: 7, size: 3 },
    ],
};

function compound(
    { name, defaults }: Param,
    parts: typeof PARTS.vector,
    change: Change,
): Live<number[]> {
    let whole = defaults;
    const controls = parts.map(({ title, start, size }) =>
        (size === 4 ? angles : triple)(`${name} ${title}`.trim(), (value) =>
            change((whole = whole.toSpliced(start, size, ...value))),
        ),
    );
    const rows = parts.flatMap(({ title }, index) => [
        h(
            "div",
            { class: "caption" },
            h("span", { class: "name" }, index === 0 && name),
            h("small", {}, title),
        ),
        controls[index].element,
    ]);
    return {
        element: h("div", { class: "param compound" }, ...rows),
        update(value) {
            whole = value;
            parts.forEach(({ start, size }, index) =>
                controls[index].update(value.slice(start, start + size)),
            );
        },
    };
}

/** Null for a trigger, which is a button among the actions. */
export function paramControl(param: Param, change: Change): Live<number[]> | null {
    switch (param.type) {
        case "trigger":
            return null;
        case "bool":
            return flag(param, change);
        case "float":
        case "int":
            return scalar(param, change);
        default:
            return compound(param, PARTS[param.type], change);
    }
}
