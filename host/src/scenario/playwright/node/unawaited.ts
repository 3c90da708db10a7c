// Finds the promises and assertions that a step begins and then leaves alone.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { promiseHooks } from "node:v8";

import { type Begun, callers } from "./caller.ts";
import { placeIn } from "./registry.ts";

/** Playwright's default limit for an action. */
const FINISH_MILLISECONDS = 30_000;

const CHECKS = /\b(expect|assert)\b/;

const promises = new WeakMap<object, Begun>();

/** Notes something that the running step has begun. */
export function begin(kind: Begun["kind"], place: string, promise?: object): Begun {
  const begun = { kind, place, isUsed: false, isSettled: false };
  callers.getStore()?.begun.push(begun);
  if (promise) promises.set(promise, begun);
  return begun;
}

/** Where the plugin's code has made a promise that can fail: by calling an async function, or `then`. */
function placeOfPromise(hasParent: boolean): string | undefined {
  const [limit, trace] = [Error.stackTraceLimit, { stack: "" }];
  Error.stackTraceLimit = 5;
  Error.captureStackTrace(trace, onInit);
  Error.stackTraceLimit = limit;
  const [first = "", second = ""] = trace.stack.split("\n").filter((line) => /^ +at (?!.*node:internal\/promise_hooks)/.test(line));
  if (first.includes("Promise.then (<anonymous>)")) return placeIn(second);
  return hasParent || first.includes("(<anonymous>)") ? undefined : (placeIn(first) ?? placeIn(second));
}

/** V8 gives a parent to the promise that `await` or `then` makes. */
function onInit(promise: Promise<unknown>, parent: Promise<unknown> | undefined): void {
  const awaited = parent && promises.get(parent);
  if (awaited) awaited.isUsed = true;
  const place = callers.getStore() && placeOfPromise(parent !== undefined);
  if (place) begin("promise", place, promise);
}

/** A timer that checks something is waited for like a promise. One that only sets a time limit is not. */
function watchTimers(): void {
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const timers = new WeakMap<object, Begun>();
  const settle = (timer: unknown) => Object.assign(timers.get(timer as object) ?? {}, { isSettled: true });
  globalThis.setTimeout = new Proxy(set, {
    apply(_, __, [callback, delay, ...args]: [(...args: unknown[]) => void, number, ...unknown[]]) {
      const place = callers.getStore() && CHECKS.test(String(callback)) && placeIn(new Error().stack?.split("\n")[2]);
      if (!place) return set(callback, delay, ...args);
      const timer = set(() => {
        settle(timer);
        callback(...args);
      }, delay);
      timers.set(timer, begin("promise", place));
      return timer;
    },
  });
  globalThis.clearTimeout = (timer) => {
    settle(timer);
    clear(timer);
  };
}

export function watchPromises(): void {
  watchTimers();
  promiseHooks.onInit(onInit);
  promiseHooks.onSettled((promise) => {
    const begun = promises.get(promise);
    if (begun) begun.isSettled = true;
  });
}

const COMPLAINTS = {
  promise: "nothing awaits this promise, and it does not end; put `await` before it",
  expect: "this `expect` calls no matcher, so it checks nothing; end it with one, such as `.toBe(true)`",
  matcher: "nothing awaits this `expect`, so the scenario goes on without it; put `await` before it",
};

function refuse({ kind, place }: Begun): never {
  throw Object.assign(new Error(`${COMPLAINTS[kind]}\nat ${place}`), { stack: "" });
}

/** Throws unless each `expect` has called a matcher, and that was awaited. */
export function checkAssertions(begun: Begun[]): void {
  const unused = begun.find((it) => it.kind !== "promise" && !it.isUsed);
  if (unused) refuse(unused);
}

/** Waits for the promises that nothing else awaits. One that is rejected then fails its step. */
export async function finishPromises(begun: () => Begun[]): Promise<void> {
  const deadline = performance.now() + FINISH_MILLISECONDS;
  for (let open; (open = begun().find((it) => it.kind === "promise" && !it.isUsed && !it.isSettled)); await sleep(25)) {
    if (performance.now() > deadline) refuse(open);
  }
  // Node reports a rejection once the present turn of its loop is over.
  await nextTurn();
  checkAssertions(begun());
}
