import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({ ignores: ["**/.a0kit"] }, js.configs.recommended, ts.configs.strict);
