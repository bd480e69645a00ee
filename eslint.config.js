import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// Users' names are shown on the page, so nothing there may parse text as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default defineConfig(
    { ignores: ["build/", "build-*/", "tests/npm/user/"] },
    js.configs.recommended,
    {
        languageOptions: { globals: globals.node },
        rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
    },
    {
        files: ["tests/browser/**", "tests/npm/**", "web/package/example/**"],
        languageOptions: { globals: globals.browser },
    },
    {
        files: ["web/**/*.ts"],
        extends: [typescript.configs.recommendedTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
        rules: { "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))] },
    },
);
