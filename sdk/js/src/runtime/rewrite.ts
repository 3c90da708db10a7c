/** Adds the calls to a module through which a test that cannot fail is noticed. Lines stay as they are. */

import { type AnyNode, parse } from "acorn";

import { Failure } from "../errors.ts";
import { isGenerator } from "../unchecked.ts";
import { watch } from "./promises.ts";
import { children, type FunctionNode, isFunction } from "./syntax.ts";
import { isComparison, isTest, nameOf, noteNames, tests } from "./undeclared.ts";

const WAS_ASYNC = "/*a0kit:async*/";
const WATCH = "{return __a0kit.watch(async () => ";
const END_WATCH = "/*a0kit:watch*/)}";
const END = "/*a0kit*/)";
const CALL = /__a0kit\.(start\(\d+\)[;(]|drop\w+\()/g;

/** What the rewritten code calls. */
export const __a0kit = {
  watch,

  start(index: number): <T>(result: T) => T {
    const test = tests[index];
    if (test) test.hasStarted = true;
    return (result) => result;
  },

  dropResult(value: unknown): void {
    if (isGenerator(value)) throw new Failure("this call gives a generator, whose code never runs", "loop over it");
  },

  dropName(value: unknown): void {
    if (typeof value === "function") throw new Failure("this function is never called", "put `()` after it");
  },

  dropComparison(holds: boolean): void {
    if (!holds) throw new Failure("this comparison is false", "use `expect`, which shows the values");
  },
};

export function rewrite(path: string, code: string, isEntry: boolean): string {
  // A package that was copied into the folder keeps its own habits.
  const isOurs = isEntry || /\ba0(kit)?\b/.test(code);
  if (!isOurs && !/\basync\b/.test(code)) return code;
  const tree = parse(code, { ecmaVersion: "latest", sourceType: "module", preserveParens: true });
  const holdsHooks = isEntry || /^hook\(/m.test(code);
  const edits: { at: number; text: string; replaces?: number }[] = [];

  /** Edits the start of a function, and gives the text for its end. */
  function enter(node: FunctionNode, parent: AnyNode): string {
    const { body } = node;
    let closing = "";
    if (node.async && !node.generator) {
      // A method's `async` comes before its name.
      const isMethod = parent.type === "MethodDefinition" || (parent.type === "Property" && parent.method);
      const at = code.indexOf("async", isMethod ? parent.start : node.start);
      edits.push({ at, text: WAS_ASYNC, replaces: "async".length }, { at: body.start, text: WATCH });
      closing = END_WATCH;
    }
    const name = nameOf(node, parent);
    if (isOurs && name && isTest(node, name, code, holdsHooks)) {
      const start = `__a0kit.start(${tests.length})`;
      tests.push({ name, path, line: code.slice(0, node.start).split("\n").length, hasStarted: false });
      const isBlock = body.type === "BlockStatement";
      edits.push(isBlock ? { at: body.start + 1, text: `${start};` } : { at: body.start, text: `${start}(` });
      if (!isBlock) closing = END + closing;
    }
    return closing;
  }

  function visit(node: AnyNode, parent: AnyNode): void {
    const drop = isOurs && parent.type === "ExpressionStatement" ? dropper(node) : undefined;
    if (drop) edits.push({ at: node.start, text: `__a0kit.${drop}(` });
    const closing = drop ? END : isFunction(node) ? enter(node, parent) : "";
    for (const child of children(node)) visit(child, node);
    if (closing) edits.push({ at: node.end, text: closing });
  }

  if (isOurs) noteNames(path, tree);
  visit(tree, tree);
  let [rewritten, copied] = ["", 0];
  for (const { at, text, replaces = 0 } of edits.sort((a, b) => a.at - b.at)) {
    rewritten += code.slice(copied, at) + text;
    copied = at + replaces;
  }
  return rewritten + code.slice(copied);
}

function dropper(node: AnyNode): keyof typeof __a0kit | undefined {
  if (node.type === "CallExpression") return "dropResult";
  if (node.type === "Identifier" || node.type === "MemberExpression") return "dropName";
  return isComparison(node) ? "dropComparison" : undefined;
}

/** A function's source as it was written, which is what the page must get. */
export function original(source: string): string {
  // The text of a function starts after the comment that stands for its own `async`.
  const lacksAsync = source.split(WATCH).length > source.split(WAS_ASYNC).length;
  const bare = [WATCH, END_WATCH, END].reduce((text, added) => text.replaceAll(added, ""), source.replace(CALL, ""));
  return (lacksAsync ? "async " : "") + bare.replaceAll(WAS_ASYNC, "async");
}
