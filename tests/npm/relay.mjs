import { createInterface } from "node:readline";
import { start } from "./native.mjs";

/** On free loopback ports, unless the words give others. */
export async function startRelay(test, ...words) {
    const free = ["--port", "--ws-port"].flatMap((option) =>
        words.includes(option) ? [] : [option, "0"],
    );
    const { child, stop } = start(test, "vmc", "relay", "--json", ...free, ...words);
    const said = {};
    for await (const line of createInterface(child.stdout)) {
        Object.assign(said, JSON.parse(line));
        if (said.relaying)
            return { ports: said.listening.map(String), urls: said.relaying, pid: child.pid, stop };
    }
    throw new Error(`the relay ended: ${(await stop()).errors}`);
}
