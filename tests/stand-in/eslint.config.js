import js from "@eslint/js";

const names = ["Blob", "MutationObserver", "URL", "console", "document", "fetch", "location", "queueMicrotask", "setTimeout"];

export default [js.configs.recommended, { languageOptions: { globals: Object.fromEntries(names.map((name) => [name, "readonly"])) } }];
