/** Imports modules from memory. The engine can load none once it is built, so they become functions. */

import { transform } from "sucrase";

import { globals } from "./promises.ts";
import { __a0kit, rewrite } from "./rewrite.ts";

export type Exports = Record<string, unknown>;

export class Modules {
  readonly #files: Record<string, string>;
  readonly #entries: string[];
  readonly #loaded: Map<string, Exports>;

  constructor(files: Record<string, string>, entries: string[], sdk: Record<string, Exports>) {
    this.#entries = entries;
    this.#files = files;
    this.#loaded = new Map(Object.entries(sdk));
  }

  load(path: string): Exports {
    const known = this.#loaded.get(path);
    if (known) return known;
    const exports: Exports = {};
    this.#loaded.set(path, exports);
    // The transforms keep each statement on its line, so that stack traces stay true.
    const options = { filePath: path, disableESTransforms: true };
    const plain = transform(this.#files[path] ?? "", { ...options, transforms: path.endsWith(".ts") ? ["typescript"] : [] });
    const watched = rewrite(path, plain.code, this.#entries.includes(path));
    const { code } = transform(watched, { ...options, transforms: ["imports"] });
    const require = (specifier: string): Exports => this.load(this.#resolve(specifier, path));
    // In an outer scope, so that the module may define the same names.
    const scope = { ...globals, __a0kit };
    const wrapped = `((${Object.keys(scope).join()}) => function (exports, require) {${code}\n})`;
    globalThis.eval(`${wrapped}\n//# sourceURL=script:${encodeURI(path)}`)(...Object.values(scope))(exports, require);
    return exports;
  }

  #resolve(specifier: string, importer: string): string {
    if (!specifier.startsWith(".")) {
      if (this.#loaded.has(specifier)) return specifier;
      throw new Error(`cannot import \`${specifier}\`: this guest has a0kit's SDK and its own files, and no other package`);
    }
    const parts = importer.split("/").slice(0, -1);
    for (const part of specifier.split("/")) {
      if (part === ".." && parts.length > 0) parts.pop();
      else if (part !== ".") parts.push(part);
    }
    const path = parts.join("/");
    const found = [path, `${path}.js`, `${path}.ts`, path.replace(/\.js$/, ".ts")].find((it) => Object.hasOwn(this.#files, it));
    if (found === undefined) throw new Error(`cannot import \`${specifier}\`: the guest's folder has no \`${path}\``);
    return found;
  }
}
