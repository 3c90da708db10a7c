// The running step or hook, which every promise that it starts inherits.
import { AsyncLocalStorage } from "node:async_hooks";

/** Something that a step has begun, and that checks nothing unless the step sees it through. */
export interface Begun {
  kind: "promise" | "expect" | "matcher";
  /** `path:line` */
  place: string;
  /** Whether it was awaited or, for an `expect`, given a matcher. */
  isUsed: boolean;
  isSettled: boolean;
}

export interface Caller {
  /** Identifies its latest call to the page, if that is still waiting or has waited in vain. */
  wait: number | null;
  begun: Begun[];
  testInfo: object;
  /** Resolves once the page may be used. A step that navigates first needs nothing loaded. */
  usePage(navigates: boolean): Promise<void> | undefined;
  fail(error: unknown): void;
}

export const callers = new AsyncLocalStorage<Caller>();
