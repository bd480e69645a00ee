// node scripts/validate-glb.mjs FILE...: fails if the Khronos validator finds an error in any.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";

/**
 * @typedef {{severity: number, code: string, message: string, pointer?: string}} Issue
 * @typedef {{issues: {numErrors: number, messages: Issue[]}}} Report
 */

/** @type {{validateBytes: (bytes: Uint8Array, options: object) => Promise<Report>}} */
const validator = createRequire(import.meta.url)("gltf-validator");

const ERROR = 0;
const ERRORS_SHOWN = 5;

/**
 * @param {string} path
 * @returns {Promise<string[]>}
 */
async function errorsIn(path) {
    try {
        const bytes = new Uint8Array(await readFile(path));
        const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
        return issues.messages
            .filter(({ severity }) => severity === ERROR)
            .map(({ pointer, message, code }) => `${pointer ?? "file"}: ${message} [${code}]`);
    } catch (error) {
        return [String(error)];
    }
}

const paths = process.argv.slice(2);
let failed = 0;
for (const path of paths) {
    const errors = await errorsIn(path);
    for (const error of errors.slice(0, ERRORS_SHOWN)) console.error(`${path}: ${error}`);
    if (errors.length > 0) failed++;
}
console.log(`${paths.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || paths.length === 0 ? 1 : 0;
