import { Character } from "./character.js";
import { misuse, SinewError } from "./error.js";
import type { VmcStatus } from "./types.js";
import * as wasm from "./wasm.js";
import { c, check, described, error, output, type Pointer } from "./wasm.js";

const RELAY = "ws://127.0.0.1:7464/";
const RETRY_MILLISECONDS = 1000;

const now = () => performance.now() / 1000;

/** Puts a VMC tracker's datagrams together into frames. Times are seconds, by default the clock's. */
export class VmcDecoder {
    #pointer: Pointer;
    #socket: WebSocket | undefined;
    #retry: ReturnType<typeof setTimeout> | undefined;

    /** sinew must have started: await `init` or a load first. */
    constructor() {
        wasm.requireStarted();
        check(c.sinew_vmc_decoder_create(0, output, error));
        this.#pointer = wasm.wordAt(output);
    }

    #self(): Pointer {
        return this.#pointer || misuse("this decoder was disposed");
    }

    /** Takes one datagram. False if it is not OSC, which is counted and does no harm. */
    feed(datagram: ArrayBuffer | ArrayBufferView, time: number = now()): boolean {
        const bytes = wasm.bytesOf(datagram);
        const self = this.#self();
        return !wasm.done(c.sinew_vmc_decoder_feed(self, wasm.copy(bytes), bytes.length, time, 0));
    }

    /** Gives the latest frame to the live nodes that name `source`. Call it before every step. */
    drive(character: Character, source = "live", time: number = now()): void {
        if (!(character instanceof Character)) misuse("expected a character");
        c.sinew_vmc_decoder_advance(this.#self(), time);
        const capture = c.sinew_vmc_decoder_capture(this.#self());
        check(c.sinew_character_set_capture(character.self(), wasm.text(source), capture, error));
    }

    status(): VmcStatus {
        return described(() => c.sw_describe_vmc_status(this.#self()));
    }

    /** Feeds it from `sinew vmc relay`, trying again every second while that is away. */
    connect(url: string | URL = RELAY): void {
        this.#self();
        if (typeof WebSocket === "undefined")
            throw new SinewError(
                "UNSUPPORTED",
                "there is no WebSocket here; pass datagrams to feed()",
            );
        this.disconnect();
        const socket = (this.#socket = new WebSocket(url));
        socket.binaryType = "arraybuffer";
        socket.onmessage = ({ data }) => data instanceof ArrayBuffer && this.feed(data);
        socket.onclose = () => {
            this.#retry = setTimeout(() => this.connect(url), RETRY_MILLISECONDS);
        };
    }

    get connected(): boolean {
        return this.#socket !== undefined && this.#socket.readyState === WebSocket.OPEN;
    }

    disconnect(): void {
        clearTimeout(this.#retry);
        if (!this.#socket) return;
        this.#socket.onmessage = this.#socket.onclose = null;
        this.#socket.close();
        this.#socket = undefined;
    }

    dispose(): void {
        this.disconnect();
        c.sinew_vmc_decoder_destroy(this.#pointer);
        this.#pointer = 0;
    }
}
