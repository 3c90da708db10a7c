/** Finds the test functions that are not given to `hook`, and that no other code runs. */

import type { AnyNode } from "acorn";

import { repo } from "../repo.ts";
import { children, type FunctionNode, isFunction } from "./syntax.ts";

interface Test {
  name: string;
  path: string;
  line: number;
  /** Code may reach a function without its name, as through `import *`. */
  hasStarted: boolean;
}

const PARTS_OF_A0 = "(container|http|page|plugin)";
const COMPARISON = /^([=!]==?|[<>]=?)$/;

export const tests: Test[] = [];

/** The names that each imported file uses. */
const named = new Map<string, Set<string>>();

export function noteNames(path: string, tree: AnyNode): void {
  named.set(path, new Set(names(tree, [])));
}

/** The tests that no code refers to. Another stage's hook may be the one that does. */
export function unnamed(files: Record<string, string>, entries: string[]): Test[] {
  const others = Object.entries(files).filter(([path]) => !named.has(path));
  const elsewhere = new Set(others.flatMap(([, text]) => text.match(/[\w$]+/g) ?? []));
  const isUsed = ({ name, path }: Test): boolean =>
    [...named.values()].some((names) => names.has(name)) || (!entries.includes(path) && elsewhere.has(name));
  return tests.filter((test) => !isUsed(test));
}

export function report(suspects: Test[]): void {
  for (const { name, path, line } of suspects.filter((test) => !test.hasStarted)) {
    repo.report(`\`${name}\` never runs`, { path, line, help: "give it to `hook`, call it from a hook, or delete it" });
  }
}

/** The name under which a statement or a member defines a function. */
export function nameOf(node: FunctionNode, parent: AnyNode): string | undefined {
  if (parent.type === "ExportDefaultDeclaration") return undefined;
  const id = node.type === "FunctionDeclaration" ? node.id : definedBy(parent);
  return id?.type === "Identifier" ? id.name : undefined;
}

function definedBy(node: AnyNode): AnyNode | null | undefined {
  if (node.type === "FunctionDeclaration" || node.type === "VariableDeclarator") return node.id;
  const isMember = node.type === "Property" || (node.type === "MethodDefinition" && node.kind === "method");
  return isMember && !node.computed ? node.key : undefined;
}

/** An import or an export is no use of a function, nor is a call from itself. */
function* names(node: AnyNode, inside: string[]): Generator<string> {
  if (node.type === "Identifier" && !inside.includes(node.name)) yield node.name;
  if (node.type === "ImportSpecifier" && node.imported.start === node.local.start) return;
  if (node.type === "ExportSpecifier" && node.exported.start === node.local.start) return;
  const id = definedBy(node);
  const isDefinition = id?.type === "Identifier" && [node, ...children(node)].some(isFunction);
  for (const child of children(node)) yield* names(child, isDefinition ? [...inside, id.name] : inside);
}

/** A helper hands back a value, or takes more than a hook is given. */
export function isTest(node: FunctionNode, name: string, code: string, holdsHooks: boolean): boolean {
  const source = ({ start, end }: AnyNode): string => code.slice(start, end);
  const isVerdict = (value: AnyNode): boolean => isComparison(value) || /^(!|true$|false$)|\bexpect/.test(source(value));
  const results = node.body.type === "BlockStatement" ? [...returned(node.body)] : [node.body];
  const givesData = !results.every(isVerdict);
  if (/^test/i.test(name)) return !givesData || /\b(a0|expect)\b/.test(source(node));
  if (name.startsWith("_") || givesData) return false;
  const [only, ...more] = node.params;
  if (!holdsHooks || more.some((it) => it.type !== "AssignmentPattern")) return false;
  if (!only) return /\bexpect/.test(source(node.body));
  if (only.type !== "Identifier") return new RegExp(`\\b${PARTS_OF_A0}\\b`).test(source(only));
  return only.name === "a0" || new RegExp(`\\b${only.name}\\.${PARTS_OF_A0}\\b`).test(source(node.body));
}

export function isComparison(node: AnyNode): boolean {
  return node.type === "BinaryExpression" && COMPARISON.test(node.operator);
}

function* returned(node: AnyNode): Generator<AnyNode> {
  if (node.type === "ReturnStatement" && node.argument) yield node.argument;
  for (const child of children(node)) if (!isFunction(child)) yield* returned(child);
}
