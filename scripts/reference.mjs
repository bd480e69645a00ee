// node scripts/reference.mjs OUT.html: the API reference, as one page made from include/sinew/*.h.
// It keeps each header's order, because one comment there often speaks for several declarations.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** @typedef {{prose: string, code: string}} Part */
/** @typedef {{name: string, about: string, parts: Part[]}} Header */

const NAME = /\b(?:sinew|SINEW)_\w+/g;
const COMMENT = /\/\*[^]*?\*\//g;

// What declares a name: a function or variable, the ways to write a type, a macro, and a constant of an enum.
const DECLARATIONS = [
  /^(?:SINEW_API|static inline)[^(;]*?\b(sinew_\w+)[([;]/gm,
  /^typedef (?:struct|union) (sinew_\w+)/gm,
  /^typedef [^;({]*\b(sinew_\w+);/gm,
  /^typedef [^;({]*\(\*(sinew_\w+)\)/gm,
  /^#define (SINEW_\w+)/gm,
  /(?:^ +|[{,] )(SINEW_\w+)(?= =|,|\s*\})/gm,
];

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { margin: 0 1rem 4rem 13rem; max-width: 58rem; }
nav { position: fixed; inset: 0 auto 0 0; width: 10rem; padding: 1rem; overflow: auto; font-size: 14px; }
nav a, .index a { display: block; }
a { color: light-dark(#0b57d0, #8ab4f8); text-decoration: none; }
h2 { margin-top: 3rem; border-bottom: 1px solid #8884; }
p { margin: 1.2rem 0 0.4rem; white-space: pre-line; }
pre { margin: 0.4rem 0; padding: 0.6rem; background: #8881; overflow: auto; }
pre, code, .index { font: 14px/1.45 ui-monospace, monospace; }
i { opacity: 0.7; }
:target { background: #fc04; scroll-margin-top: 7rem; }
.index { columns: 22rem; }`;

/** A comment's words, with a line for each item of a list. @param {string} comment */
function words(comment) {
  return comment
    .slice(2, -2)
    .replace(/\n \*/g, "\n")
    .replace(/(?<!\n)\n(?!\n| - ) */g, " ")
    .trim();
}

/** @param {string} name @returns {Header} */
function readHeader(name) {
  const text = readFileSync(new URL(`../include/sinew/${name}`, import.meta.url), "utf8");
  const opening = /^\/\*[^]*?\*\//.exec(text)?.[0];
  if (!opening) throw new Error(`${name} does not start with a comment that says what it is for`);
  const body = text
    .slice(opening.length)
    .replace(/^#ifdef __cplusplus\n.*\n#endif$/gm, "")
    .replace(/^#ifndef (\w+_H)\n#define \1$|^#include .*$|#endif\s*$(?![^])/gm, "");

  // Blank lines part it, except inside a struct or a comment, and so does a comment at the margin.
  const parts = body
    .split(/\n\n+(?=\S)|\n(?=\/\*)/)
    .map((part) => {
      const comment = /^\/\*[^]*?\*\//.exec(part.trim())?.[0] ?? "";
      return { prose: words(comment), code: part.trim().slice(comment.length).trim() };
    })
    .filter((part) => part.prose || part.code);
  return { name, about: words(opening), parts };
}

/** @param {string} code */
function declaredIn(code) {
  const bare = code.replace(COMMENT, "");
  return DECLARATIONS.flatMap((form) => [...bare.matchAll(form)].map((match) => match[1] ?? ""));
}

/**
 * So that a new way to declare something cannot drop it from the index unnoticed.
 * @param {Header[]} headers
 * @param {Map<string, Part>} homes
 */
function requireAllKnown(headers, homes) {
  for (const header of headers)
    for (const part of header.parts)
      for (const [name] of part.code.replace(COMMENT, "").matchAll(NAME))
        if (!homes.has(name) && !new RegExp(`^#.*\\b${name}\\b`, "m").test(part.code))
          throw new Error(`${header.name} uses ${name}, but none of DECLARATIONS finds it`);
}

/** @param {string} text */
function escape(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** @param {string} name */
function link(name) {
  return `<a href="#${name}">${name}</a>`;
}

/** @param {Header[]} headers */
function page(headers) {
  /** Where each name is declared. For a struct that is announced first, that is its body. */
  const homes = new Map();
  for (const part of headers.flatMap((header) => header.parts))
    for (const name of declaredIn(part.code))
      if (!homes.has(name) || part.code.includes(` ${name} {`)) homes.set(name, part);
  requireAllKnown(headers, homes);
  homes.delete("SINEW_API"); // It would be a link on most lines.
  const anchored = new Set();

  /** @param {string} text */
  const linked = (text) => escape(text).replace(NAME, (name) => (homes.has(name) ? link(name) : name));

  /** @param {string} text */
  const prose = (text) => text && `<p>${linked(text).replace(/`([^`]+)`/g, "<code>$1</code>")}</p>`;

  /** @param {Part} part @param {string} name */
  function mention(part, name) {
    if (homes.get(name) !== part || anchored.has(name)) return linked(name);
    anchored.add(name);
    return `<b id="${name}">${name}</b>`;
  }

  /** @param {Part} part */
  function code(part) {
    const pieces = part.code.split(/(\/\*[^]*?\*\/)/).map((piece, index) =>
      index % 2 ? `<i>${linked(piece)}</i>` : escape(piece).replace(NAME, (name) => mention(part, name)),
    );
    return part.code && `<pre>${pieces.join("")}</pre>`;
  }

  const sections = headers.map(
    ({ name, about, parts }) =>
      `<h2 id="${name}">&lt;sinew/${name}&gt;</h2>${prose(about)}\n` +
      parts.map((part) => prose(part.prose) + code(part)).join("\n"),
  );
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>sinew: API reference</title><style>${STYLE}</style>
<nav>${link("Index")}${headers.map((header) => link(header.name)).join("")}</nav>
<h1>sinew: API reference</h1>
<p>Start with ${link("base.h")}, for the conventions, then ${link("world.h")} and ${link("character.h")}.</p>
${sections.join("\n")}
<h2 id="Index">Index</h2><div class="index">${[...homes.keys()].sort().map(link).join("\n")}</div>
</html>
`;
}

const out = process.argv[2];
if (!out) {
  console.error("usage: node scripts/reference.mjs OUT.html");
  process.exit(2);
}
const names = readdirSync(new URL("../include/sinew", import.meta.url)).sort();
mkdirSync(dirname(out), { recursive: true });
writeFileSync(out, page(names.filter((name) => name.endsWith(".h")).map(readHeader)));
console.log(`The API reference is ${out}`);
