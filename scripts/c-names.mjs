// Finds the names that a C file keeps to itself, and renames them. It reads C as clang-format
// lays it out: a declaration starts in the first column.

/** @typedef {{ text: string, at: number, isName: boolean, startsLine: boolean }} Token */
/** @typedef {{ parameters: string[], body: Token[] }} Macro */
/** @typedef {{ code: Token[], macros: [string, Macro][] }} Source */

const TOKEN =
    /\/\*[^]*?\*\/|\/\/.*|\\\n|\n|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.?\d[\w.]*|\w+|->|##|\.\.\.|\S/g;
const OPENS = ["(", "[", "{"];
const CLOSES = [")", "]", "}"];
const PRIVATE = ["static", "typedef", "SN_INLINE", "SN_RARE"];

/**
 * @param {string} text
 * @returns {Source}
 */
export function parse(text) {
    /** @type {Token[]} */
    const code = [];
    /** @type {Token[][]} */
    const directives = [];
    let into = code;
    for (const { 0: word, index: at } of text.matchAll(TOKEN)) {
        if (word === "\n") into = code;
        if (/^(\n|\\\n|\/[*/])/.test(word)) continue;
        if (word === "#" && into === code) directives.push((into = []));
        const startsLine = at === 0 || text[at - 1] === "\n";
        into.push({ text: word, at, isName: /^[A-Za-z_]/.test(word), startsLine });
    }
    /** @type {Source["macros"]} */
    const macros = [];
    for (const [, verb, name, ...rest] of directives) {
        if (verb.text !== "define") continue;
        const end = text[name.at + name.text.length] === "(" ? closing(rest, 0) + 1 : 0;
        const parameters = rest
            .slice(0, end)
            .flatMap((token) => (token.isName ? [token.text] : []));
        macros.push([name.text, { parameters, body: rest.slice(end) }]);
    }
    return { code, macros };
}

/**
 * @param {Token[]} tokens
 * @param {number} open The place of a bracket.
 */
function closing(tokens, open) {
    let depth = 0;
    for (let i = open; i < tokens.length; i++) {
        if (OPENS.includes(tokens[i].text)) depth++;
        if (CLOSES.includes(tokens[i].text) && --depth === 0) return i;
    }
    return tokens.length;
}

/**
 * What lies between a bracket and its partner, cut at the commas.
 * @param {Token[]} tokens
 * @param {number} open
 */
function items(tokens, open) {
    /** @type {Token[][]} */
    const parts = [[]];
    for (let i = open + 1, end = closing(tokens, open); i < end; i++) {
        const last = OPENS.includes(tokens[i].text) ? closing(tokens, i) : i;
        if (tokens[i].text === ",") parts.push([]);
        else parts[parts.length - 1].push(...tokens.slice(i, last + 1));
        i = last;
    }
    return parts;
}

/**
 * The names being declared in these declarations, without looking inside brackets.
 * @param {Token[]} tokens
 */
function declarators(tokens) {
    const found = [];
    for (let i = 0, isValue = false; i < tokens.length; i++) {
        const [token, next, after] = [tokens[i], tokens[i + 1]?.text, tokens[i + 2]];
        if (["=", ",", ";"].includes(token.text)) isValue = token.text === "=";
        if (OPENS.includes(token.text)) {
            if (!isValue && token.text === "(" && next === "*") found.push(after);
            i = closing(tokens, i);
        } else if (
            token.isName &&
            !isValue &&
            !/^(_Alignas|__attribute__|SN_[A-Z_]+)$/.test(token.text)
        ) {
            const isCalled = next === "(" && after?.text !== "*";
            if (isCalled || ["[", "=", ",", ";", ":"].includes(next)) found.push(token);
        }
    }
    return found;
}

/**
 * Each struct, union or enum that is defined here, with the place of its brace.
 * @param {Token[]} tokens
 */
function bodies(tokens) {
    return tokens.flatMap(({ text: kind }, i) => {
        if (!["struct", "union", "enum"].includes(kind)) return [];
        const tag = tokens[i + 1]?.isName ? tokens[i + 1].text : undefined;
        const open = i + (tag ? 2 : 1);
        return tokens[open]?.text === "{" ? [{ kind, tag, open }] : [];
    });
}

/**
 * Static functions and data, types and enumerators.
 * @param {Source} source
 */
export function privateNames({ code }) {
    const starts = [];
    for (let i = 0; i < code.length; i++) {
        const isContinued = i > 0 && ![";", "}", ")"].includes(code[i - 1].text);
        if (code[i].startsLine && code[i].isName && !isContinued) starts.push(i);
        if (OPENS.includes(code[i].text)) i = closing(code, i);
    }
    /** @type {Set<string>} */
    const names = new Set();
    for (const [n, start] of starts.entries()) {
        const tokens = code.slice(start, starts[n + 1]);
        if (PRIVATE.includes(tokens[0].text)) {
            for (const token of declarators(tokens)) names.add(token.text);
        }
        for (const { kind, tag, open } of bodies(tokens)) {
            if (tag) names.add(tag);
            if (kind !== "enum") continue;
            for (const [first] of items(tokens, open)) if (first) names.add(first.text);
        }
    }
    return names;
}

/**
 * The tokens whose spelling matters: members, and what a macro quotes, pastes or uses as a member.
 * @param {Token[]} tokens
 * @param {Map<string, Macro>} macros
 * @param {string[]} parameters Those of the macro whose body this is.
 * @returns {Set<Token>}
 */
function literals(tokens, macros, parameters = []) {
    /** @type {Set<Token>} */
    const found = new Set();
    for (const { kind, open } of bodies(tokens)) {
        if (kind === "enum") continue;
        const members = declarators(tokens.slice(open + 1, closing(tokens, open)));
        for (const member of members) found.add(member);
    }
    for (const [i, token] of tokens.entries()) {
        const [before, next] = [tokens[i - 1]?.text, tokens[i + 1]?.text];
        if ([".", "->", "#", "##"].includes(before) || next === "##") found.add(token);
        if (next !== "(") continue;
        const macro = macros.get(token.text);
        let places = token.text === "offsetof" ? [1] : [];
        if (parameters.includes(token.text)) {
            places = [0]; // A list in the form X(name, ...).
        } else if (macro) {
            const others = new Map([...macros].filter(([name]) => name !== token.text));
            const spelt = [...literals(macro.body, others, macro.parameters)].map((t) => t.text);
            places = macro.parameters.flatMap((name, place) =>
                spelt.includes(name) ? [place] : [],
            );
        }
        for (const place of places) found.add(items(tokens, i + 1)[place]?.[0]);
    }
    return found;
}

/**
 * Puts a suffix on every use of the names.
 * @param {string} text
 * @param {Source} source The text, parsed.
 * @param {Set<string>} names
 * @param {string} suffix
 * @param {Source["macros"]} outerMacros Those of the headers that it includes.
 */
export function rename(text, source, names, suffix, outerMacros) {
    const macros = new Map([...outerMacros, ...source.macros]);
    const parts = [
        { parameters: [], body: source.code },
        ...source.macros.map(([, macro]) => macro),
    ];
    const ends = parts.flatMap((/** @type {Macro} */ { parameters, body }) => {
        const kept = literals(body, macros, parameters);
        return body
            .filter((t) => names.has(t.text) && !kept.has(t) && !parameters.includes(t.text))
            .map((t) => t.at + t.text.length);
    });
    ends.sort((a, b) => a - b);
    return [0, ...ends].map((start, i) => text.slice(start, ends[i])).join(suffix);
}
