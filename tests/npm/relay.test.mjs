import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { test } from "node:test";
import { run } from "./native.mjs";
import { startRelay } from "./relay.mjs";

const UPGRADE = {
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": 13,
    "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

/** A WebSocket that reads only when asked to; or the status of the refusal. */
function connect(t, url, headers = {}) {
    return new Promise((resolve, reject) => {
        const request = get(url.replace("ws", "http"), {
            headers: { ...UPGRADE, ...headers },
            agent: false,
        });
        request
            .on("error", reject)
            .on("response", (response) => resolve(response.resume().statusCode));
        request.on("upgrade", (_, socket, head) => {
            t.after(() => socket.destroy());
            socket.on("error", () => {}).unshift(head);
            resolve({ socket, messages: messagesOf(socket) });
        });
    });
}

async function* messagesOf(socket) {
    let held = Buffer.alloc(0);
    for await (const chunk of socket) {
        held = Buffer.concat([held, chunk]);
        while (held.length >= 2 && held.length >= (held[1] === 126 ? 4 : 2)) {
            const [start, size] = held[1] === 126 ? [4, held.readUInt16BE(2)] : [2, held[1]];
            if (held.length < start + size) break;
            if (held[0] !== 0x89)
                yield { opcode: held[0], bytes: held.subarray(start, start + size) };
            held = held.subarray(start + size);
        }
    }
}

const next = async (page) => (await page.messages.next()).value;

function sender(t) {
    const socket = createSocket("udp4");
    t.after(() => socket.close());
    return (port, bytes) => socket.send(bytes, Number(port), "127.0.0.1");
}

/** A page is seated just after its handshake, so this repeats until something arrives. */
async function seated(page, send, port) {
    const knocking = setInterval(() => send(port, "knock"), 10);
    await next(page).finally(() => clearInterval(knocking));
    return page;
}

async function nextNews(page) {
    for (;;) {
        const message = await next(page);
        if (String(message.bytes) !== "knock") return message;
    }
}

const options = { timeout: 120_000 };

test(
    "each port's datagrams reach its own pages whole, and only local pages are admitted",
    options,
    async (t) => {
        const { ports, urls, stop } = await startRelay(
            t,
            "--port",
            "0,0",
            "--origin",
            "https://example.com",
        );
        const send = sender(t);
        const root = new URL("/", urls[0]).href;
        assert.equal(new URL(root).hostname, "127.0.0.1");
        const body = await seated(await connect(t, root), send, ports[0]);
        const face = await seated(await connect(t, urls[1]), send, ports[1]);
        const large = Buffer.from(Array.from({ length: 60_000 }, (_, index) => index % 251));
        send(ports[0], large);
        send(ports[1], "smile");
        assert.deepEqual(await nextNews(body), { opcode: 0x82, bytes: large });
        assert.equal(String((await nextNews(face)).bytes), "smile");

        for (const origin of [
            "http://localhost:5173",
            "https://127.0.0.1",
            "http://[::1]:80",
            "https://EXAMPLE.com",
        ])
            assert.ok((await connect(t, root, { origin })).socket, origin);
        const strangers = [
            "https://other.example",
            "http://example.com",
            "https://example.com.other.example",
            "http://localhost.other.example",
            "http://localhost:80@other.example",
            "null",
            "",
        ];
        for (const origin of strangers)
            assert.equal(await connect(t, root, { origin }), 403, origin);
        assert.equal(
            await connect(t, root, { host: "other.example", origin: "http://other.example" }),
            403,
        );
        assert.equal(await connect(t, `${root}1`), 404);
        assert.equal(
            (await once(get(root.replace("ws", "http"), { agent: false }), "response"))[0].resume()
                .statusCode,
            400,
        );

        assert.throws(
            () => run("sinew", "vmc", "relay", "--port", "0", "--ws-port", new URL(root).port),
            /port is in use/,
        );
        for (let i = 6; i < 16; i++) await seated(await connect(t, root), send, ports[0]);
        assert.match(String((await next(await connect(t, root))).bytes), /too many pages/);

        const { status, errors } = await stop();
        assert.equal(status, 0);
        assert.match(errors, /refused a page from https:\/\/other\.example; --origin admits it/);
    },
);

test(
    "a page that stops reading holds up no other, costs no memory, and comes back to the present",
    options,
    async (t) => {
        const { ports, urls, pid, stop } = await startRelay(t);
        const send = sender(t);
        const [slow, quick] = [
            await seated(await connect(t, urls[0]), send, ports[0]),
            await seated(await connect(t, urls[0]), send, ports[0]),
        ];
        const kilobytes = () =>
            Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
        const before = kilobytes();
        const [count, packet] = [800, Buffer.alloc(50_000)];
        for (let number = 1; number <= count; number++) {
            packet.writeUInt32LE(number);
            send(ports[0], packet);
            assert.equal((await nextNews(quick)).bytes.readUInt32LE(), number);
        }
        assert.ok(kilobytes() - before < 4000, `it grew by ${kilobytes() - before} kB`);

        let received = 1;
        while ((await nextNews(slow)).bytes.readUInt32LE() !== count) received++;
        assert.ok(received < count / 2, `${received} packets waited`);
        assert.match(
            (await stop()).errors,
            new RegExp(`slow pages missed ${count - received} packets`),
        );
    },
);

test("wrong addresses are explained", () => {
    const relay =
        (...words) =>
        () =>
            run("sinew", "vmc", "relay", "--port", "0", "--duration", "0.01", ...words);
    assert.throws(relay("--origin", "https://example.com/page"), /--origin: .* with no path/);
    assert.throws(relay("--ws-bind", "localhost"), /--ws-bind: "localhost" is not an IPv4 address/);
});
