/** Walks a module's syntax tree. */

import type { AnyNode } from "acorn";

export type FunctionNode = Extract<AnyNode, { params: unknown }>;

export function isFunction(node: AnyNode): node is FunctionNode {
  return "params" in node;
}

export function children(node: AnyNode): AnyNode[] {
  return Object.values(node).flat().filter((value) => typeof value?.type === "string");
}
