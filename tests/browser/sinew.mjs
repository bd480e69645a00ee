// Runs the command, on copies of the demo's files.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:test").TestContext} Test */

const root = fileURLToPath(new URL("../..", import.meta.url));
const command = process.env.SINEW ?? join(root, "build/sinew");
const game = join(root, "build/sinew-attach");

/** A folder with the mannequin and its graphs, which goes when the test ends. */
export class Folder {
    /** @param {Test} test */
    constructor(test) {
        this.path = mkdtempSync(join(tmpdir(), "sinew-viewer-"));

        for (const name of ["mannequin.glb", "locomotion.json", "combo.json"]) {
            copyFileSync(join(root, "build/demo", name), join(this.path, name));
        }
        copyFileSync(join(root, "examples/reach.json"), join(this.path, "reach.json"));
        /** @type {(() => Promise<unknown>)[]} */
        this.stops = [];
        test.after(async () => {
            await Promise.all(this.stops.map((stop) => stop()));
            rmSync(this.path, { recursive: true });
        });
    }

    /** @param {string} name @param {string | Buffer} content */
    write(name, content) {
        writeFileSync(join(this.path, name), content);
    }

    /** @param {string} name @param {string} old @param {string} text */
    replace(name, old, text) {
        const content = readFileSync(join(this.path, name), "utf8");
        if (!content.includes(old)) throw new Error(`${name} has no ${old}`);
        this.write(name, content.replaceAll(old, text));
    }

    /** Rewrites the JSON chunk of the mannequin. @param {(gltf: any) => void} edit */
    editModel(edit) {
        const glb = readFileSync(join(this.path, "mannequin.glb"));
        const end = 20 + glb.readUInt32LE(12);
        const gltf = JSON.parse(glb.toString("utf8", 20, end));
        edit(gltf);
        const text = Buffer.from(JSON.stringify(gltf));
        const chunk = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
        const edited = Buffer.concat([glb.subarray(0, 20), chunk, glb.subarray(end)]);
        edited.writeUInt32LE(edited.length, 8);
        edited.writeUInt32LE(chunk.length, 12);
        this.write("mannequin.glb", edited);
    }

    /** @param {string[]} args */
    run(...args) {
        return execFileSync(command, args, {
            cwd: this.path,
            encoding: "utf8",
            maxBuffer: 1 << 28,
            stdio: "pipe",
        });
    }

    /** @param {string[]} args @returns {any[]} */
    json(...args) {
        const lines = this.run(...args, "--json")
            .trim()
            .split("\n");
        return lines.map((line) => JSON.parse(line));
    }

    /** Starts a command that runs until it is stopped, or the test ends. @param {string[]} args */
    start(...args) {
        return this.launch(command, args);
    }

    /** @param {string} program @param {string[]} args */
    launch(program, args) {
        const child = spawn(program, args, { cwd: this.path });
        const ended = once(child, "close");
        let errors = "";
        child.stderr.on("data", (text) => (errors += text));
        const stop = async () => {
            child.kill("SIGINT");
            await ended;
        };
        this.stops.push(stop);
        return { stop, output: child.stdout, errors: () => errors };
    }

    /** `sinew view`, on a free port unless one is given. @param {string[]} args */
    serve(args, port = "0") {
        return listening(this.start("view", ...args, "--port", port, "--no-open"));
    }

    /** The example of a game with the viewer attached. */
    serveGame() {
        return listening(this.launch(game, []));
    }
}

/** Waits for a server to print its address. @param {ReturnType<Folder["launch"]>} server */
async function listening(server) {
    for await (const line of createInterface(server.output)) {
        const url = /http:\/\/\S+/.exec(line);
        if (url) return { url: new URL(url[0]), stop: server.stop };
    }
    throw new Error(`the server ended: ${server.errors()}`);
}
