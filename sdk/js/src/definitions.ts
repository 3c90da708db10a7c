/** The steps that a script has defined. */

import type { Page } from "./page.ts";

/** It gets the page, each argument as a string, and the step's table or doc string if it has one. */
export type Step<A extends (string | string[][])[] = string[]> = (page: Page, ...args: A) => void | Promise<void>;

export const defined: { pattern: string; run: Step<(string | string[][])[]> }[] = [];

/** Binds a function to a Cucumber expression, or to a regular one that starts with `^`. */
export function step<A extends (string | string[][])[] = string[]>(pattern: string | RegExp, run: Step<A>): void {
  const source = typeof pattern === "string" ? pattern : pattern.source.replace(/^\^?/, "^");
  defined.push({ pattern: source, run: (page, ...args) => run(page, ...(args as A)) });
}
