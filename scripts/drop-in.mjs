// node scripts/drop-in.mjs FOLDER: writes the core as sinew.c and sinew.h.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

import { parse, privateNames, rename } from "./c-names.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const INCLUDE = /^#include (?:"(.+)"|<(sinew\/.+)>).*\n/gm;

const OPENING = `#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* For the affinity mask. */
#endif

/* Contracting a multiply and an add into one instruction changes the bits. So does gcc 12's packing
 * of scalars into vectors, which drops the rounding of a double that goes to a float and back. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off", "no-math-errno", "no-tree-slp-vectorize")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#include "sinew.h"

/* Before any pragma that sets a target, which must not apply to what these declare. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With -ffp-contract=fast, clang overrides its pragma. So on x86 the instructions are taken away,
 * from the intrinsics too, as one that may use them cannot be inlined where they are absent. */
#if defined(__clang__) && (defined(__FMA__) || defined(__FMA4__))
#define SN_FORBID_FMA
#define __target__(features) __target__(features ",no-fma,no-fma4")
#include <immintrin.h>
#undef __target__
#elif defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#endif

/* Before release 19, clang-cl declares only the intrinsics that its flags allow. */
#if defined(__clang__) && defined(_MSC_VER) && defined(_M_X64)
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#endif
`;

const PLAIN = [
    `#ifdef SN_FORBID_FMA
#pragma clang attribute push(__attribute__((target("no-fma,no-fma4"))), apply_to = function)
#endif
`,
    `#ifdef SN_FORBID_FMA
#pragma clang attribute pop
#endif
`,
];

// In place of the flag that the build gives to this one file.
const AVX2_FILE = "src/kernels/isa/avx2.c";
const AVX2 = [
    `#if defined(__clang__) && defined(__x86_64__)
#pragma clang attribute push(__attribute__((target("avx2,no-fma,no-fma4"))), apply_to = function)
#elif defined(__GNUC__) && defined(__x86_64__)
#pragma GCC push_options
#pragma GCC target("avx2")
#endif
`,
    `#if defined(__clang__) && defined(__x86_64__)
#pragma clang attribute pop
#elif defined(__GNUC__) && defined(__x86_64__)
#pragma GCC pop_options
#endif
`,
];

// It comes last, as <windows.h> takes everyday words for its macros.
const WINDOWS_FILE = "src/base/threads_windows.c";

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), "utf8");

/** @param {string} path */
const banner = (path) => `\n/* ==== ${path} ==== */\n\n`;

/**
 * @param {string} name
 * @param {string} includer
 */
function locate(name, includer) {
    const paths = [dirname(includer), "src", "include"].map((folder) => join(folder, name));
    const path = paths.find((candidate) => existsSync(join(root, candidate)));
    if (!path) throw new Error(`${includer}: there is no header "${name}"`);
    return path;
}

/**
 * The kernels' headers are compiled once for each instruction set, with its own wrappers.
 * @param {string} path
 */
function isTemplate(path) {
    return path.startsWith("src/kernels/isa/") || !/^#ifndef \w+_H$/m.test(read(path));
}

/**
 * A file's text with its templates in place. Other headers go to `headers`, each after its own.
 * @param {string} path
 * @param {Map<string, string>} headers
 * @returns {string}
 */
function expand(path, headers) {
    return read(path).replace(INCLUDE, (_, quoted, angled) => {
        const header = locate(quoted ?? angled, path);
        if (isTemplate(header)) return expand(header, headers);
        if (!headers.has(header)) headers.set(header, expand(header, headers));
        return "";
    });
}

/** @type {Map<string, import("./c-names.mjs").Source>} */
const parsedHeaders = new Map();

/**
 * A C file that can follow any other: its private names are its own, and its macros end with it.
 * @param {string} path
 * @param {Map<string, string>} allHeaders
 */
function isolate(path, allHeaders) {
    /** @type {Map<string, string>} */
    const headers = new Map();
    const text = expand(path, headers);
    const source = parse(text);
    const names = privateNames(source);
    const outerMacros = [];
    for (const [header, content] of headers) {
        if (!allHeaders.has(header)) allHeaders.set(header, content);
        const parsed = parsedHeaders.get(header) ?? parse(content);
        parsedHeaders.set(header, parsed);
        outerMacros.push(...parsed.macros);
    }
    // Headers declare these, and a file may be where they are defined.
    for (const name of names) if (/^(sinew|sn)_/.test(name)) names.delete(name);

    const suffix = `__in_${relative("src", path).slice(0, -2).replace(/\W/g, "_")}`;
    const macros = [...new Set(source.macros.map(([name]) => name))].filter(
        (name) => name[0] !== "_",
    );
    const ending = macros.map((name) => `#undef ${name}\n`).join("");
    return banner(path) + rename(text, source, names, suffix, outerMacros) + ending;
}

/** @param {[string, string][]} headers */
const joined = (headers) => headers.map(([path, text]) => banner(path) + text).join("");

if (process.argv.length !== 3) {
    console.error("usage: node scripts/drop-in.mjs FOLDER");
    process.exit(2);
}

/** @type {Map<string, string>} */
const headers = new Map();
expand("include/sinew/sinew.h", headers);
const publicHeaders = [...headers];

const files = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .map((name) => `src/${name}`)
    .filter((path) => path.endsWith(".c") && path !== AVX2_FILE && path !== WINDOWS_FILE)
    .sort();
const plain = files.map((path) => isolate(path, headers)).join("");
const avx2 = isolate(AVX2_FILE, headers);
const windows = isolate(WINDOWS_FILE, headers);
const privateHeaders = joined([...headers].slice(publicHeaders.length));

const version = /project\(sinew VERSION (\S+)/.exec(read("CMakeLists.txt"))?.[1];
const notice = `/* The core of sinew ${version}, generated from its sources by scripts/drop-in.mjs.
 * Compile sinew.c as C11 or later, and except on Windows, link the maths library and threads.
 *
${read("LICENSE").trim().replace(/^/gm, " * ").replace(/ +$/gm, "")}
 */
`;

const folder = process.argv[2];
mkdirSync(folder, { recursive: true });
writeFileSync(
    join(folder, "sinew.h"),
    `${notice}#ifndef SINEW_H\n#define SINEW_H\n${joined(publicHeaders)}\n#endif\n`,
);
writeFileSync(
    join(folder, "sinew.c"),
    [
        notice,
        OPENING,
        [PLAIN[0], privateHeaders, plain, PLAIN[1]],
        [AVX2[0], avx2, AVX2[1]],
        windows,
    ]
        .flat()
        .join("\n"),
);
console.log(`Wrote sinew.c and sinew.h in ${folder}`);
