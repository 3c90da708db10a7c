// Module hooks that load a plugin's step files as they are: TypeScript, imports without an
// extension, and imports of a devkit or of packages that the repository does not hold.
import { readFile, stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";

import { transform } from "sucrase";

const HOME = new URL(".", import.meta.url).href;
const DEVKIT = /(^|\/)bdd-fixtures(\.[jt]s)?$|_testkit\/e2e\/(fixtures|pages)\b|^playwright-bdd$|^@playwright\/test$/;
const ENDINGS = ["", ".ts", ".mts", ".js", ".mjs", "/index.ts", "/index.js"];

/** What Playwright's own loader offers, since it compiles to CommonJS. On one line, to keep line numbers. */
const COMMONJS = {
  require: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  __dirname: "const __dirname = import.meta.dirname;",
  __filename: "const __filename = import.meta.filename;",
};

/** @param {string} url */
const isPlugins = (url) => url.startsWith("file:") && !url.startsWith(HOME) && !url.includes("/node_modules/");

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  const parent = context.parentURL ?? HOME;
  if (!isPlugins(parent)) return next(specifier, context);
  if (DEVKIT.test(specifier)) return { url: `${HOME}devkit.ts`, shortCircuit: true };
  if (specifier.startsWith("playwright-bdd/")) throw new Error(`a0kit has no \`${specifier}\`; define the steps with \`createBdd()\``);
  if (/^playwright(-core)?($|\/)/.test(specifier)) return next(specifier, { ...context, parentURL: HOME });
  if (!specifier.startsWith(".")) return next(specifier, context);
  for (const candidate of [...ENDINGS.map((ending) => specifier + ending), specifier.replace(/js$/, "ts")]) {
    const url = new URL(candidate, parent);
    // The query names the pass, so each pass gets fresh module variables.
    url.search = new URL(parent).search;
    if ((await stat(url).catch(() => undefined))?.isFile()) return { url: url.href, shortCircuit: true };
  }
  return next(specifier, context);
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  if (!isPlugins(url) && !url.startsWith(HOME)) return next(url, context);
  const filePath = fileURLToPath(url);
  const isTypeScript = /\.m?ts$/.test(filePath);
  if (!isTypeScript && !(isPlugins(url) && /\.(js|json)$/.test(filePath))) return next(url, context);
  const text = (await readFile(filePath, "utf8")).replace(/^\uFEFF/, "");
  /** @param {string} source */
  const module = (source) => ({ format: "module", source, shortCircuit: true });
  if (filePath.endsWith(".json")) return context.importAttributes.type ? next(url, context) : module(`export default ${text}`);
  if (!isTypeScript && !/^\s*(import|export)\b/m.test(text)) return next(url, context);
  // Types are only stripped: functions that run in the page are sent there as their source text.
  const { code } = transform(text, { transforms: isTypeScript ? ["typescript"] : [], disableESTransforms: true, filePath });
  /** @param {string} name */
  const isMissing = (name) => code.includes(name) && !new RegExp(`(const|let|var|function) ${name}\\b`).test(code);
  const prelude = Object.entries(COMMONJS).filter(([name]) => isPlugins(url) && isMissing(name));
  return module(prelude.map(([, line]) => line).join("") + code);
}
