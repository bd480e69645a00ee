// node copy-in-callee.mjs IN.ll OUT.ll: in WebAssembly's C ABI, each call copies the structs that it
// passes by value. This moves the copy to the start of the function that is called, where it is
// written once and mostly optimised away. IN must be the whole program, with its values named.
import { readFileSync, writeFileSync } from "node:fs";

const BY_VALUE = /byval\((%[\w.]+)\) align (\d+) %([\w.]+)/g;
const DEFINITION = /^(define .* byval\(.*\{)\n(\S+:)$/gm;

/** @type {(whole: string, head: string, label: string) => string} */
function withCopies(_, head, label) {
    const copies = [...head.matchAll(BY_VALUE)].flatMap(([, type, align, name]) => [
        `%${name} = alloca ${type}, align ${align}`,
        `call void @llvm.memcpy.p0.p0.i32(ptr align ${align} %${name}, ptr align ${align} %${name}.given,` +
            ` i32 ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to i32), i1 false)`,
    ]);
    const renamed = head.replace(BY_VALUE, "%$3.given");
    if (renamed.includes("byval(")) throw new Error(`cannot read the parameters of ${head}`);
    return [renamed, label, ...copies].join("\n");
}

const [from, to] = process.argv.slice(2);
const program = readFileSync(from, "utf8").replace(DEFINITION, withCopies);
const missed = /^(define|declare) .* byval\(.*/m.exec(program);
if (missed) throw new Error(`cannot move the copies of ${missed[0]}`);
writeFileSync(to, program.replace(/ byval\(%[\w.]+\)/g, ""));
