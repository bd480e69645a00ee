// Tells the native process where the user has put a target.
import type { Command, Frame, Status, Target } from "../protocol";
import type { Session } from "../session";

/** Moving a constant compiles the graph, and the history keeps each version. */
const EDIT_INTERVAL_MS = 100;
/** For this long after a move, frames may not show it yet. */
const ECHO_MS = 600;

type Move = Extract<Command, { type: "moveTarget" }>;

export function whyFixed({ source }: Target, frame: Frame, status: Status | null): string | null {
    if (!source) return null;
    const frozen = frame.mode === "past" && !status?.can.rewind;
    return source.fixed ?? (frozen ? "this game's past cannot be changed; go live first" : null);
}

export class Mover {
    private last: { move: Move; at: number } | null = null;
    private waiting: Move | null = null;
    private timer = 0;
    /** What to write in the file, to keep an edit. */
    private advice = "";

    constructor(
        private session: Session,
        private tell: (news: string, topic: string) => void,
    ) {}

    move({ node, key, source }: Target, value: number[]): void {
        const { path, settings } = this.session.graph?.nodes[node] ?? {};
        if (path === undefined || !source) return;
        this.waiting = { type: "moveTarget", node: path, key, value };
        this.last = { move: this.waiting, at: performance.now() };
        if (source.params.every(Boolean)) return this.send();

        const written = settings?.[key];
        const parts = value.map((number, axis) =>
            source.params[axis] && Array.isArray(written) ? JSON.stringify(written[axis]) : number,
        );
        this.advice = `To keep it, write "${key}": [${parts.join(", ")}] in ${path}`;
        this.timer ||= window.setTimeout(() => this.send(), EDIT_INTERVAL_MS);
    }

    /** The numbers of the last move, if it has only just been made. */
    recent(): number[] | null {
        const { last } = this;
        return last && performance.now() - last.at < ECHO_MS ? last.move.value : null;
    }

    /** At the end of a drag or a key press. */
    finish(): void {
        this.send();
        const move = this.last?.move;
        if (move && this.advice) this.tell(this.advice, `${move.node} ${move.key}`);
        this.advice = "";
    }

    private send(): void {
        clearTimeout(this.timer);
        this.timer = 0;
        if (this.waiting) this.session.send(this.waiting);
        this.waiting = null;
    }
}
