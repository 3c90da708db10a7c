/** The guest's own source: where it comes from, and what its exceptions look like. */

import { log } from "a0kit:policy/repo@0.1.1";
import * as settings from "a0kit:policy/settings@0.1.1";

import { Failure } from "../errors.ts";
import { declare, declared, listing } from "../rules.ts";
import { type Exports, Modules } from "./modules.ts";
import { original } from "./rewrite.ts";
import * as undeclared from "./undeclared.ts";

interface Script {
  entries: string[];
  files: Record<string, string>;
}

// `a0kit component build` writes the script over this, in the component's memory image. It is
// made in place, so that the image holds it only once.
const slot = new Uint8Array(2 << 20).fill(" ".charCodeAt(0));
new TextEncoder().encodeInto("a0kit:script", slot);
slot[slot.length - 1] = "\n".charCodeAt(0);

// The engine's own would trap without a word.
globalThis.fetch = () => {
  throw new Error("a guest has no network; a hook reaches A0 through `a0.http`");
};

let script: Script | undefined;

/** Runs the script's top level, once, and shows `adopt` what each entry exports. */
export function load(sdk: Record<string, Exports>, adopt?: (exports: Exports) => void): void {
  if (script) return;
  const isPacked = slot[0] === "{".charCodeAt(0);
  const { entries, files }: Script = (script = JSON.parse(
    isPacked ? new TextDecoder().decode(slot) : (settings.get("a0kit:script") ?? ""),
  ));
  for (const level of ["debug", "log", "info", "warn", "error"] as const) {
    console[level] = (...values: unknown[]) => log(values.map(text).join(" "));
  }
  console.assert = (holds?: unknown, ...values: unknown[]) => {
    if (!holds) throw new Failure(values.map(text).join(" ") || "the assertion is false");
  };
  const { toString } = Function.prototype;
  Function.prototype.toString = function () {
    return original(toString.call(this));
  };
  const modules = new Modules(files, entries, sdk);
  try {
    for (const exports of entries.map((entry) => modules.load(entry))) adopt?.(exports);
  } catch (error) {
    // An export that lists rules or steps has no way to return an error.
    log(explain(error).trace);
    throw new Error("the script does not load", { cause: error });
  }
  const suspects = undeclared.unnamed(files, entries);
  if (suspects.length > 0 && [...declared.values()].some(({ manual }) => manual.stage === "")) {
    // It comes last, when every hook has had its chance to call them.
    declare({ id: "hook/every-test-runs", summary: "A test function never runs" }, "", () => undeclared.report(suspects));
  }
  listing.isClosed = true;
}

export interface Explained {
  summary: string;
  /** The summary, and the frames in the guest's own files. */
  trace: string;
  /** The innermost of those. */
  at?: { path: string; line: number };
}

export function explain(error: unknown): Explained {
  const summary = error instanceof Failure ? error.message : text(error);
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  // The mark tells a script called `hook.js` from the interpreter's own file of that name.
  const frames = [...stack.matchAll(/^(.*?)@script:(.*):(\d+):\d+$/gm)]
    .map(([, name, path = "", line]) => ({ name, path: decodeURI(path), line: Number(line) }))
    .filter(({ path }) => Object.hasOwn(script?.files ?? {}, path));
  const lines = frames.map(({ name, path, line }) => `    at ${name || "<anonymous>"} (${path}:${line})`);
  const at = frames[0] && { path: frames[0].path, line: frames[0].line };
  return { summary, trace: [summary, ...lines].join("\n"), at };
}

/** What an export throws in order to return this WIT error. */
export function returning(payload: { tag: string; val: string }): Error {
  return Object.assign(new Error(payload.val), { payload });
}

function text(value: unknown): string {
  const isData = typeof value === "object" && !(value instanceof Error);
  return isData ? JSON.stringify(value, (_, item) => (typeof item === "bigint" ? String(item) : item)) : String(value);
}
