/** Imports modules from memory. The engine can load none once it is built, so they become functions. */

import { transform } from "sucrase";

export type Exports = Record<string, unknown>;

export class Modules {
  readonly #files: Record<string, string>;
  readonly #loaded: Map<string, Exports>;

  constructor(files: Record<string, string>, sdk: Record<string, Exports>) {
    this.#files = files;
    this.#loaded = new Map(Object.entries(sdk));
  }

  load(path: string): Exports {
    const known = this.#loaded.get(path);
    if (known) return known;
    const exports: Exports = {};
    this.#loaded.set(path, exports);
    // The transform keeps each statement on its line, so that stack traces stay true.
    const { code } = transform(this.#files[path] ?? "", {
      filePath: path,
      transforms: path.endsWith(".ts") ? ["typescript", "imports"] : ["imports"],
      disableESTransforms: true,
    });
    const run = globalThis.eval(`(function (exports, require) {${code}\n})\n//# sourceURL=${encodeURI(path)}`);
    run(exports, (specifier: string) => this.load(this.#resolve(specifier, path)));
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
