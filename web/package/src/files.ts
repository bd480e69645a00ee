// Paths in Node and URLs anywhere, as bytes.
import { SinewError } from "./error.js";

interface NodeFiles {
    readFile(path: string | URL): Promise<Uint8Array>;
}

// Not an import, so that bundlers find nothing to resolve.
const node = (
    globalThis as { process?: { getBuiltinModule?(name: string): NodeFiles } }
).process?.getBuiltinModule?.("node:fs/promises");

/** A URL, or in Node a path. */
export type Place = string | URL;

export function placeOf(source: string | URL): Place {
    if (source instanceof URL) return source;
    const isPath = node && !/^[a-z][a-z0-9+.-]+:/i.test(source);
    return isPath ? source : new URL(source, globalThis.document?.baseURI ?? location.href);
}

/** What messages call it. A BVH's clip gets its name from this too. */
export function nameOf(place: Place): string {
    if (typeof place === "string") return place;
    if (place.protocol === "data:" || place.protocol === "blob:") return "memory";
    try {
        return decodeURIComponent(place.pathname);
    } catch {
        return place.pathname;
    }
}

/** The place of a path that a file names. It is never on another host. */
export function beside(file: Place, path: string): Place {
    if (file instanceof URL)
        return new URL(
            path.replace(/^\/+/, "/").split("/").map(encodeURIComponent).join("/"),
            file,
        );
    return /^(\/|[a-z]:)/i.test(path) ? path : file.replace(/[^/\\]*$/, "") + path;
}

/** Its errors give only the cause. */
export async function fetchBytes(place: Place): Promise<Uint8Array> {
    let response;
    try {
        if (node && (typeof place === "string" || place.protocol === "file:"))
            return await node.readFile(place);
        response = await fetch(place);
        if (response.ok) return new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
        const { code, message } = cause as Error & { code?: string };
        if (code === "ENOENT") throw new SinewError("NOT_FOUND", "no such file", { cause });
        throw new SinewError("IO", `cannot read it: ${message}`, { cause });
    }
    const code = response.status === 404 ? "NOT_FOUND" : "IO";
    throw new SinewError(code, `the server answered ${response.status}`);
}

/** The same, with errors that name it. */
export async function readBytes(place: Place): Promise<Uint8Array> {
    return fetchBytes(place).catch((error: SinewError) => {
        throw new SinewError(error.code, `${nameOf(place)}: ${error.message}`, error);
    });
}
