// scripts/lint copies this beside the packages that it installs.
import js from "@eslint/js";

export default [js.configs.recommended, {
    rules: {
        "no-undef": "off", // tsc knows the browser's globals.
        "eqeqeq": "error",
        "no-console": "error",
        "no-eval": "error",
        "no-shadow": "error",
        "no-var": "error",
        "prefer-const": ["error", {destructuring: "all"}],
        "max-len": ["error", {code: 110}],
        "quotes": ["error", "double", {avoidEscape: true, allowTemplateLiterals: true}],
        "semi": "error",
        "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(
            (property) => ({property, message: "Ids are only ever text: use h() from dom.js."}))],
    },
}];
