// The tests that run in both Node and Chromium. Each gets `read(path)` for the project's files, which
// the package's own loads reach by the same paths.
import { characters } from "./characters.mjs";
import { files } from "./files.mjs";
import { ik } from "./ik.mjs";
import { memory } from "./memory.mjs";
import { mistakes } from "./mistakes.mjs";
import { mixers } from "./mixers.mjs";

export const cases = { ...files, ...characters, ...ik, ...memory, ...mistakes, ...mixers };
