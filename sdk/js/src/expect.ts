/** Assertions that say what was expected and what was found. */

import { Failure } from "./errors.ts";
import { unchecked } from "./unchecked.ts";

const LONGEST_SHOWN = 300;

/** `subject` leads the message of a failure: `expect(reply.status, "the status").toBe(200)`. */
export function expect(found: unknown, subject?: string): Expectation {
  return new Expectation(found, subject, false);
}

export class Expectation {
  readonly #found: unknown;
  readonly #subject: string | undefined;
  readonly #negated: boolean;

  constructor(found: unknown, subject: string | undefined, negated: boolean) {
    this.#found = found;
    this.#subject = subject;
    this.#negated = negated;
    unchecked.set(this, new Failure("this `expect` checks nothing", "end it with a call such as `.toBe(200)`"));
  }

  get not(): Expectation {
    unchecked.delete(this);
    return new Expectation(this.#found, this.#subject, !this.#negated);
  }

  toBe(expected: unknown): void {
    this.#demand(Object.is(this.#found, expected), show(expected));
  }

  /** Compares arrays and objects by their content. */
  toEqual(expected: unknown): void {
    this.#demand(equal(this.#found, expected), show(expected));
  }

  toBeTruthy(): void {
    const found = this.#found;
    if (typeof found === "function" || (found instanceof Object && "expectVisible" in found)) {
      this.#fail(`expected something that can be false, found a value of the type ${found.constructor.name}`);
    }
    this.#demand(Boolean(this.#found), "something true");
  }

  /** A part of a string, or an item of an array. */
  toContain(part: unknown): void {
    const found = this.#found;
    const holds = Array.isArray(found)
      ? found.some((item) => equal(item, part))
      : this.#textHolds((text) => typeof part === "string" && text.includes(part));
    this.#demand(holds, `something with ${show(part)}`);
  }

  toMatch(pattern: RegExp): void {
    this.#demand(this.#textHolds((text) => text.search(pattern) >= 0), `a match of ${pattern}`);
  }

  toBeLessThan(limit: number): void {
    this.#demand(typeof this.#found === "number" && this.#found < limit, `less than ${limit}`);
  }

  toBeGreaterThan(limit: number): void {
    this.#demand(typeof this.#found === "number" && this.#found > limit, `more than ${limit}`);
  }

  /** Bytes, a promise or a method that was not called hold no text, so `not` would always pass on them. */
  #textHolds(test: (text: string) => boolean): boolean {
    const found = this.#found;
    if (typeof found === "string") return test(found);
    if (found === undefined || found === null) return false;
    return this.#fail(`expected a string, found a value of the type ${found.constructor?.name}`);
  }

  #demand(holds: boolean, expected: string): void {
    unchecked.delete(this);
    if (this.#found instanceof Promise) this.#fail("expected a value, found a promise; put `await` before it");
    if (holds !== this.#negated) return;
    this.#fail(`expected ${this.#negated ? "anything but " : ""}${expected}, found ${show(this.#found)}`);
  }

  #fail(mismatch: string): never {
    unchecked.delete(this);
    throw new Failure(this.#subject === undefined ? mismatch : `${this.#subject}: ${mismatch}`);
  }
}

function equal(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  const [ours, theirs] = [content(a), content(b)];
  return ours.size === theirs.size && [...ours].every(([key, value]) => theirs.has(key) && equal(value, theirs.get(key)));
}

/** Maps, sets, dates and patterns have no properties of their own to tell them apart. */
function content(value: object): Map<unknown, unknown> {
  if (value instanceof Map || value instanceof Set) return new Map(value.entries());
  if (value instanceof Date) return new Map([["time", value.getTime()]]);
  if (value instanceof RegExp) return new Map([["pattern", String(value)]]);
  return new Map(Object.entries(value));
}

function show(value: unknown): string {
  const plain = (_: string, item: unknown): unknown =>
    typeof item === "bigint" ? String(item) : item instanceof Map || item instanceof Set ? [...item] : item;
  const text = typeof value === "object" || typeof value === "string" ? JSON.stringify(value, plain) : String(value);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}
