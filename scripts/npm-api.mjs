// node scripts/npm-api.mjs PACKAGE_FOLDER: prints what a user's program relies on, one fact a line.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";

const [folder] = process.argv.slice(2);
/** @type {Record<string, string>} */
const entries = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).exports;
const modules = Object.entries(entries)
    .filter(([, file]) => file.endsWith(".js"))
    .map(([entry, file]) => ({ entry, file: resolve(folder, file.replace(/js$/, "d.ts")) }));
const program = ts.createProgram(
    modules.map(({ file }) => file),
    {
        strict: true,
        module: ts.ModuleKind.NodeNext,
        types: [],
        lib: ["lib.es2022.d.ts", "lib.dom.d.ts"],
    },
);
for (const source of program.getSourceFiles()) {
    if (!source.fileName.startsWith(resolve(folder))) continue;
    const [problem] = program.getSemanticDiagnostics(source);
    if (problem)
        throw new Error(
            `${source.fileName}: ${ts.flattenDiagnosticMessageText(problem.messageText, " ")}`,
        );
}
const checker = program.getTypeChecker();
const facts = Object.keys(entries).map((entry) => `entry ${entry}`);

/**
 * Each choice is a fact, so that a list of them may grow.
 * @param {string} name
 * @param {ts.TypeNode | undefined} type
 */
function noteType(name, type) {
    for (const choice of type && ts.isUnionTypeNode(type) ? type.types : [type])
        facts.push(`${name}: ${choice?.getText().replace(/\s+/g, " ") ?? "any"}`);
}

/**
 * @param {string} name
 * @param {ts.SignatureDeclaration} signature
 */
function noteSignature(name, { parameters, type }) {
    parameters.forEach((parameter, place) => noteType(`${name} argument ${place}`, parameter.type));
    facts.push(`${name} needs ${parameters.filter(({ questionToken }) => !questionToken).length}`);
    if (type) facts.push(`${name} gives ${type.getText().replace(/\s+/g, " ")}`);
}

/**
 * @param {string} name
 * @param {ts.ClassDeclaration | ts.InterfaceDeclaration} declaration
 */
function noteMembers(name, { members, heritageClauses }) {
    for (const clause of heritageClauses ?? []) facts.push(`${name} ${clause.getText()}`);
    const required = [];
    for (const member of members) {
        const isPrivate = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private;
        if (isPrivate || member.name?.getText().startsWith("#")) continue;
        const own = `${name}.${member.name?.getText() ?? "constructor"}`;
        if (ts.isGetAccessor(member)) {
            noteType(own, member.type);
        } else if (ts.isFunctionLike(member)) {
            noteSignature(own, member);
        } else if (ts.isPropertySignature(member) || ts.isPropertyDeclaration(member)) {
            noteType(member.questionToken ? `${own}?` : own, member.type ?? undefined);
            if (!member.questionToken) required.push(member.name.getText());
        }
    }
    if (name.endsWith("Options")) facts.push(`${name} needs ${required.join(", ") || "nothing"}`);
}

for (const { entry, file } of modules) {
    const source = program.getSourceFile(file);
    const module = source && checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} is missing`);
    for (const symbol of checker.getExportsOfModule(module)) {
        const real =
            symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
        facts.push(`entry ${entry} has ${symbol.name}`);
        for (const declaration of real.declarations ?? []) {
            if (ts.isFunctionDeclaration(declaration)) noteSignature(symbol.name, declaration);
            else if (ts.isTypeAliasDeclaration(declaration))
                noteType(symbol.name, declaration.type);
            else if (ts.isClassDeclaration(declaration) || ts.isInterfaceDeclaration(declaration))
                noteMembers(symbol.name, declaration);
        }
    }
}
console.log([...new Set(facts)].sort().join("\n"));
