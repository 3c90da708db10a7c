/** What a test has begun and not looked at, such as a program that failed. */

import { Failure } from "./errors.ts";

/** Each failure is made when its cause arises, so that it has that line. */
export const unchecked = new Map<object, unknown>();

/** The timers that a test leaves behind. The interpreter fills this in. */
export const timers = { finish: async (): Promise<void> => {}, cancel: (): void => {} };

/**
 * Calls a hook or a step, and fails the slips that would let it pass whatever happens. Unless it
 * `isLast`, a later step of the scenario may still look at what this one began.
 */
export async function judge(name: string, test: () => unknown, isLast = true): Promise<void> {
  try {
    const result = await test();
    if (result === false) throw new Failure(`\`${name}\` returned false`);
    if (isGenerator(result)) throw new Failure(`\`${name}\` gave a generator, whose code never runs`);
    if (!isLast) return;
    await timers.finish();
    for (const failure of unchecked.values()) throw failure;
  } catch (error) {
    // What is left must not be held against the next hook.
    timers.cancel();
    await timers.finish();
    unchecked.clear();
    throw error;
  }
}

export function isGenerator(value: unknown): boolean {
  return /^\[object (Async)?Generator\]$/.test(Object.prototype.toString.call(value));
}
