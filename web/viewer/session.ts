// The connection to the native process, and the latest of everything that it has said.
import type { Arrays, Command, Frame, Graph, Message, Scene, Status } from "./protocol";
import { readFrame, routes } from "./protocol";

type Events = { [M in Message as M["type"]]: M } & {
    /** Once in each animation frame in which there is a new one. It matches the scene and graph. */
    frame: Frame;
    online: boolean;
};

const RETRY_MS = { first: 250, longest: 2000 };

export class Session {
    status: Status | null = null;
    scene: Scene | null = null;
    graph: Graph | null = null;
    frame: Frame | null = null;
    arrays: Arrays | null = null;

    /** Whether the frame is the last one over again, as it is while paused. */
    repeated = false;

    private shown = new Uint32Array(0);
    private listeners = new Map<keyof Events, ((value: never) => void)[]>();
    private socket: WebSocket | null = null;
    private retry = RETRY_MS.first;
    private waiting: ArrayBuffer[] = [];

    on<K extends keyof Events>(type: K, listener: (value: Events[K]) => void): void {
        this.listeners.set(type, [...(this.listeners.get(type) ?? []), listener]);
    }

    connect(): void {
        const socket = new WebSocket(location.origin.replace(/^http/, "ws") + routes.socket);
        this.socket = socket;
        socket.binaryType = "arraybuffer";
        socket.onopen = () => {
            this.retry = RETRY_MS.first;
            this.emit("online", true);
        };
        socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
            if (typeof data === "string") this.receive(JSON.parse(data) as Message);
            else if (this.waiting.push(data) === 1) requestAnimationFrame(() => this.showFrame());
        };
        socket.onclose = () => {
            this.waiting = [];
            this.emit("online", false);
            setTimeout(() => this.connect(), this.retry);
            this.retry = Math.min(2 * this.retry, RETRY_MS.longest);
        };
    }

    send(command: Command): void {
        if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(command));
    }

    /** Sends a command for the character, and leaves a previewed clip so that its effect is seen. */
    act(command: Command): void {
        if (this.frame?.mode === "clip") this.send({ type: "clip", index: null });

        this.send(command);
    }

    private emit<K extends keyof Events>(type: K, value: Events[K]): void {
        for (const listener of this.listeners.get(type) ?? []) listener(value as never);
    }

    private receive(message: Message): void {
        if (message.type === "status") this.status = message;
        if (message.type === "scene") this.scene = message;
        if (message.type === "graph") this.graph = message;
        if (message.type === "scene" || message.type === "graph") this.frame = this.arrays = null;
        this.emit(message.type, message);
    }

    // More are asked for only from here, so a hidden tab gets none and a slow one is never behind.
    private showFrame(): void {
        const waiting = this.waiting.splice(0);
        waiting.forEach(() => this.send({ type: "next" }));
        const bytes = waiting.at(-1);
        if (!bytes) return;
        const { frame, arrays } = readFrame(bytes);
        if (frame.scene !== this.scene?.id || frame.graph !== this.graph?.id) return;
        const words = new Uint32Array(bytes);
        this.repeated =
            this.frame !== null &&
            words.length === this.shown.length &&
            words.every((word, index) => word === this.shown[index]);
        this.shown = words;
        this.frame = frame;
        this.arrays = arrays;
        this.emit("frame", frame);
    }
}
