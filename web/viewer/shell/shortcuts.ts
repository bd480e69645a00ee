// Keys that work anywhere on the page, and the dialog that lists them.
import { h } from "../ui/dom";
import { iconButton } from "../ui/widgets";

export interface Shortcut {
    /** As `KeyboardEvent.key` has them, in lower case. */
    keys: string[];
    /** How to write them, if not one by one. */
    caps?: string[];
    does: string;
    /** Gets the index of the key. */
    run: (key: number) => void;
}

/** These belong to the part that has the focus. */
const LOCAL: Record<string, [caps: string[], does: string][]> = {
    "On the stage": [
        [["Arrows"], "Orbit; with Shift, pan"],
        [["+", "-"], "Zoom"],
    ],
    "On an IK handle": [
        [["Arrows"], "Move it; with Shift, ten times as far"],
        [["PgUp", "PgDn"], "Away; nearer"],
        [["Enter"], "Select its node"],
    ],
    "In the graph": [
        [["Arrows"], "Move to a neighbour; with Shift, pan"],
        [["Enter", "Esc"], "Select; select nothing"],
        [["+", "-", "0"], "Zoom; fit"],
    ],
    "On the timeline": [
        [["←", "→"], "One frame; with Shift, ten"],
        [["↑", "↓"], "The mark before; the next"],
        [["Home", "End"], "The oldest frame; the newest"],
        [["+", "-"], "Zoom"],
        [["Esc"], "Clear the span"],
    ],
};

/** A control that was clicked leaves the keys alone, so that Space pauses right after a trigger. */
function wantsKey(target: EventTarget | null, key: string, clicked: boolean): boolean {
    if (!(target instanceof Element)) return false;
    if (target.closest("dialog, input[type=search]")) return true;
    if (target.matches("input[type=number]")) return key !== " ";
    if (clicked) return false;
    return target.matches(key === " " ? "select, button, input[type=checkbox]" : "select");
}

/** Gives a function that tells whether the focus came to where it is by a pointer. */
function watchFocus(): () => boolean {
    let [pointing, clicked] = [false, false];
    document.addEventListener("pointerdown", () => (pointing = clicked = true), true);
    document.addEventListener("keydown", () => (pointing = false), true);
    document.addEventListener("focusin", () => (clicked = pointing));
    return () => clicked;
}

export function listenFor(shortcuts: Shortcut[]): void {
    const wasClicked = watchFocus();
    document.addEventListener("keydown", (event) => {
        const key = event.key.toLowerCase();
        const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
        if (
            !shortcut ||
            event.ctrlKey ||
            event.metaKey ||
            event.altKey ||
            wantsKey(event.target, key, wasClicked())
        )
            return;
        event.preventDefault();
        shortcut.run(shortcut.keys.indexOf(key));
    });
}

export function helpDialog(shortcuts: Shortcut[]): HTMLDialogElement {
    const group = (title: string, rows: [string[], string][]) =>
        h(
            "section",
            {},
            h("h3", {}, title),
            h(
                "dl",
                {},
                ...rows.flatMap(([caps, does]) => [
                    h("dt", {}, ...caps.map((cap) => h("kbd", {}, cap))),
                    h("dd", {}, does),
                ]),
            ),
        );
    const anywhere = group(
        "Anywhere",
        shortcuts.map(({ keys, caps, does }) => [
            caps ?? keys.map((key) => key.toUpperCase()),
            does,
        ]),
    );
    const dialog = h(
        "dialog",
        { class: "help", "aria-label": "Keyboard shortcuts", closedby: "any" },
        h(
            "header",
            {},
            h("h2", {}, "Keyboard shortcuts"),
            iconButton("close", "Close", () => dialog.close()),
        ),
        h(
            "div",
            { class: "columns" },
            anywhere,
            h("div", {}, ...Object.entries(LOCAL).map(([title, rows]) => group(title, rows))),
        ),
    );
    return dialog;
}
