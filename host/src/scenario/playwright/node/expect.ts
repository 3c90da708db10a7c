// Playwright's `expect`, which here also fails a step that uses it so that it cannot fail.
import * as playwright from "@playwright/test";

import type { Begun } from "./caller.ts";
import { placeIn } from "./registry.ts";
import { begin } from "./unawaited.ts";

type Callable = (...args: unknown[]) => object;

/** `isOfPromise` says that they would judge a promise itself, and not its value. */
function watchMatchers(matchers: object, begun: Begun, isOfPromise: boolean): object {
  return new Proxy(matchers, {
    get(_, name) {
      const member: unknown = Reflect.get(matchers, name);
      if (typeof member === "object" && member) return watchMatchers(member, begun, isOfPromise && name === "not");
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => {
        begun.isUsed = true;
        if (isOfPromise) throw new Error("`expect` was given a promise and not its value; put `await` before the argument");
        const result = (member as Callable)(...args);
        if (result instanceof Promise) begin("matcher", begun.place, result);
        return result;
      };
    },
  });
}

function watch<T extends object>(expect: T): T {
  return new Proxy(expect, {
    apply(_, __, args: unknown[]) {
      const begun = begin("expect", placeIn(new Error().stack) ?? "a step file");
      return watchMatchers((expect as Callable)(...args), begun, args[0] instanceof Promise);
    },
    get(_, name) {
      const member: unknown = Reflect.get(expect, name);
      if (name === "soft" || name === "poll") return watch(member as Callable);
      if (name === "configure" || name === "extend") return (...args: unknown[]) => watch((member as Callable)(...args));
      return member;
    },
  });
}

export const expect = watch(playwright.expect);
export const mergeExpects = (...expects: unknown[]): object => watch(playwright.mergeExpects(...expects));
