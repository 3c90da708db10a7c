// `npm run lint` applies this to `host/src`, which also holds the scripts that run in pages.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  // tsc knows the globals.
  { rules: { "no-undef": "off" } },
  { files: ["a0/*.js", "browser/scripts/*.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["**/*.ts"],
    extends: ts.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { project: true, tsconfigRootDir: import.meta.dirname } },
  },
);
