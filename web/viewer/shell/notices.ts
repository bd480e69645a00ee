// What the user must be told: a lost connection, a broken file, and passing news.
import type { Session } from "../session";
import { h, setShown, setText } from "../ui/dom";
import { icon } from "../ui/icons";

const NEWS_MS = 6000;
const MOST_NEWS = 3;

export class Notices {
    private news = h("div", { class: "news", role: "status" });
    readonly element: HTMLElement;

    constructor(session: Session) {
        const offline = h(
            "div",
            { class: "notice offline", role: "alert", hidden: true },
            h("b", {}, icon("warning"), "Disconnected"),
            h("p", {}, "The server has gone away. This page will reconnect when it is back."),
        );
        const problems = h("pre", { tabindex: 0 });
        const broken = h(
            "div",
            { class: "notice broken", role: "alert", hidden: true },
            h(
                "b",
                {},
                icon("warning"),
                "The reload failed. The last good version is still running.",
            ),
            problems,
        );
        const nobody = h(
            "div",
            { class: "notice", hidden: true },
            "There is no character to watch yet.",
        );
        this.element = h("div", { class: "notices" }, offline, broken, nobody, this.news);

        let reloads: number | null = null;
        session.on("online", (online) => {
            setShown(offline, !online);
            reloads = null;
        });
        session.on("status", (status) => {
            setShown(broken, status.error !== null);
            setText(problems, status.error ?? "");
            setShown(nobody, status.characters.length === 0);
            const reloaded = `Reloaded ${status.title}`;
            if (status.error !== null) this.withdraw(reloaded);
            else if (reloads !== null && status.reloads > reloads) this.tell(reloaded);
            reloads = status.reloads;
        });
        session.on("refusal", ({ message }) => this.tell(message, "waiting"));
    }

    /** It takes the place of earlier news on its topic. */
    tell(text: string, tone = "good", topic = text): void {
        this.withdraw(topic);
        if (this.news.children.length >= MOST_NEWS) this.news.firstElementChild?.remove();
        const item = h("p", { class: "signal", "data-tone": tone, "data-topic": topic }, text);
        this.news.append(item);
        setTimeout(() => item.remove(), NEWS_MS);
    }

    private withdraw(topic: string): void {
        [...this.news.children].find((item) => item.getAttribute("data-topic") === topic)?.remove();
    }
}
