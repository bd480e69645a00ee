// The top bar: what is open, its warnings, and the ways to help and to the stage alone.
import { describeCapture } from "../panels/capture";
import type { Session } from "../session";
import { h, liveList, setAttribute, setShown, setText } from "../ui/dom";
import { counted } from "../ui/format";
import { icon } from "../ui/icons";
import { iconButton } from "../ui/widgets";

function warningsMenu(session: Session): HTMLElement[] {
    const count = h("span");
    const opener = h(
        "button",
        { type: "button", class: "small warnings", popovertarget: "warnings", hidden: true },
        icon("warning"),
        count,
    );
    const list = liveList<string>(h("ul", { id: "warnings", popover: "auto" }), () => {
        const element = h("li");
        return { element, update: (text) => setText(element, text) };
    });
    session.on("frame", (frame) => {
        const warnings = [...(session.status?.warnings ?? []), ...frame.warnings];
        setShown(opener, warnings.length > 0);
        setText(count, counted(warnings.length, "warning"));
        list.update(warnings);
    });
    return [opener, list.element];
}

export function header(session: Session, showHelp: () => void): HTMLElement {
    const title = h("h1");
    const characters = h("select", { "aria-label": "Character", hidden: true });
    characters.addEventListener("change", () =>
        session.send({ type: "select", character: characters.selectedIndex }),
    );
    const signal = h("span", { class: "signal wide-only" });
    const setSignal = (tone: string, text: string) => {
        setAttribute(signal, "data-tone", tone);
        setText(signal, text);
    };
    setSignal("idle", "Connecting");

    session.on("status", (status) => {
        document.title = `${status.title} · sinew`;
        setText(title, status.title);
        title.title = status.title;
        characters.replaceChildren(...status.characters.map((name) => h("option", {}, name)));
        characters.selectedIndex = status.selected;
        setShown(characters, status.characters.length > 1);
    });
    session.on("online", (online) =>
        setSignal(online ? "good" : "bad", online ? "Connected" : "Reconnecting"),
    );
    session.on("frame", ({ vmc }) => {
        const capture = vmc && describeCapture(vmc);
        if (capture) setSignal(capture.tone, `VMC: ${capture.text.toLowerCase()}`);
    });
    const bare = "The stage alone, transparent, for OBS";
    return h(
        "header",
        { class: "top" },
        h("span", { class: "brand" }, icon("logo"), "sinew"),
        title,
        characters,
        h("span", { class: "spacer" }),
        ...warningsMenu(session),
        signal,
        h(
            "a",
            {
                class: "icon-button",
                href: "?stage",
                target: "_blank",
                title: bare,
                "aria-label": bare,
            },
            icon("window"),
        ),
        iconButton("keyboard", "Keyboard shortcuts", showHelp, "?"),
    );
}
