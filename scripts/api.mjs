// node scripts/api.mjs HEADER_FOLDER LIBRARY...: prints what a compiled program relies on, one fact
// a line. Clang reads the headers, and a program of its making measures the types.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";

/**
 * @typedef {object} Declaration Part of clang's syntax tree.
 * @property {string} kind
 * @property {string} [name]
 * @property {string} [storageClass]
 * @property {boolean} [completeDefinition]
 * @property {{ qualType: string }} [type]
 * @property {Declaration[]} [inner]
 */

if (process.argv.length < 4) {
    console.error("usage: node scripts/api.mjs HEADER_FOLDER LIBRARY...");
    process.exit(2);
}
const [folder, ...libraries] = process.argv.slice(2);
const includes = readdirSync(folder)
    .map((name) => `#include "${resolve(folder, name)}"\n`)
    .join("");

/**
 * @param {string} command
 * @param {string[]} words
 * @param {string} [input]
 */
const run = (command, words, input) =>
    execFileSync(command, words, { input, encoding: "utf8", maxBuffer: 1 << 30 });

/**
 * @param {string} source
 * @param {string[]} flags
 */
const clang = (source, ...flags) => run("clang", ["-x", "c", "-std=c11", ...flags, "-"], source);

/** @param {Declaration} declaration */
const typeOf = ({ type }) =>
    (type?.qualType ?? "").replace(/\b_Bool\b/g, "bool").replace(/ ?\S*\(unnamed .*?\)/, "");

/** @type {Map<string, string>} */
const exported = new Map();
for (const library of libraries) {
    for (const line of run("nm", ["-DP", "--defined-only", library]).trim().split("\n")) {
        exported.set(line.split(" ")[0], basename(library));
    }
}

/** @type {string[]} */
const statements = [];

/**
 * @param {string} format
 * @param {string[]} values C expressions.
 */
function fact(format, ...values) {
    statements.push(`printf(${[JSON.stringify(`${format}\n`), ...values].join(", ")});`);
}

/**
 * `reserved` is left out, as new fields take its place. The struct's size still has to hold.
 * @param {string} owner
 * @param {Declaration} record
 * @param {string} path
 */
function describeFields(owner, record, path) {
    for (const [i, field] of (record.inner ?? []).entries()) {
        if (field.kind !== "FieldDecl" || field.name === "reserved") continue;
        const member = path + field.name;
        if (field.name)
            fact(
                `field ${owner}.${member}: ${typeOf(field)} at %zu`,
                `offsetof(struct ${owner}, ${member})`,
            );
        const nested = record.inner?.[i - 1];
        if (nested?.kind !== "RecordDecl" || nested.name) continue;
        const first = field.type?.qualType.endsWith("]") ? "[0]" : "";
        describeFields(owner, nested, field.name ? `${member}${first}.` : path);
    }
}

/** @param {Declaration} declaration */
function describe(declaration) {
    const { kind, name, inner = [] } = declaration;
    if (kind === "EnumDecl") inner.forEach(describe);
    if (!name || !/^sinew_/i.test(name)) return;
    if (kind === "EnumConstantDecl") {
        fact(`enum ${name}: %lld`, `(long long)${name}`);
    } else if (kind === "TypedefDecl") {
        fact(`typedef ${name}: ${typeOf(declaration)}`);
    } else if (kind === "RecordDecl" && declaration.completeDefinition) {
        fact(
            `struct ${name}: %zu bytes, aligned to %zu`,
            `sizeof(struct ${name})`,
            `_Alignof(struct ${name})`,
        );
        describeFields(name, declaration, "");
    } else if (kind === "VarDecl") {
        problems.push(`${name} is data, whose address is no constant in a DLL: use a function`);
    } else if (kind === "FunctionDecl") {
        const home = declaration.storageClass === "static" ? "its header" : exported.get(name);
        if (!home) problems.push(`${name} is declared, but no library exports it`);
        undeclared.delete(name);
        fact(`function ${name}: ${typeOf(declaration)} in ${home}`);
    }
}

/** @type {string[]} */
const problems = [];
const undeclared = new Set(exported.keys());
JSON.parse(clang(includes, "-fsyntax-only", "-Xclang", "-ast-dump=json")).inner.forEach(describe);
for (const name of undeclared)
    problems.push(`${exported.get(name)} exports ${name}, which no header declares`);
if (problems.length > 0) {
    console.error(problems.join("\n"));
    process.exit(1);
}

// Versions rise, and a macro with parameters may be rewritten, so only their presence counts.
const macros = clang(includes, "-dM", "-E").matchAll(/^#define (SINEW_\w+)(\(.*?\))? (.+)$/gm);
for (const [, name, parameters, value] of macros) {
    const meaning = parameters
        ? `takes ${parameters.split(",").length}`
        : /VERSION/.test(name)
          ? "a version"
          : value;
    fact(`macro ${name}: %s`, JSON.stringify(meaning));
}
for (const name of readdirSync(folder)) fact(`header ${name}`);

const scratch = mkdtempSync(join(tmpdir(), "sinew-api-"));
try {
    clang(
        `#include <stdio.h>\n${includes}int main(void) {\n${statements.join("\n")}\n}\n`,
        "-o",
        join(scratch, "probe"),
    );
    const facts = new Set(run(join(scratch, "probe"), []).trim().split("\n"));
    console.log([...facts].sort().join("\n"));
} finally {
    rmSync(scratch, { recursive: true });
}
