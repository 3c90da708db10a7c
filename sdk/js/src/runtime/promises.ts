/** Promises and timers that are followed to their end. The engine drops what nothing awaits. */

import { Failure } from "../errors.ts";
import { timers, unchecked } from "../unchecked.ts";

type Executor<T> = ConstructorParameters<typeof Promise<T>>[0];
type Callback = (...args: unknown[]) => unknown;

const { setTimeout, clearTimeout, setInterval } = globalThis;

/** It takes the place of `Promise` in a script. Any `await` of it goes through `then`. */
export class Watched<T> extends Promise<T> {
  #isAwaited = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Promise;
  }

  constructor(executor: Executor<T>) {
    super(executor);
    void super.then(
      () => unchecked.delete(this),
      (error: unknown) => this.#isAwaited || unchecked.set(this, error),
    );
  }

  override then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.#isAwaited = true;
    unchecked.delete(this);
    return Watched.resolve(super.then(onValue, onError));
  }
}

/** Runs the body of an `async` function. */
export function watch<T>(body: () => Promise<T>): Promise<T> {
  const unfinished = new Failure("nothing awaits this call, and it never finished", "put `await` before it");
  const promise = Watched.resolve(body());
  unchecked.set(promise, unfinished);
  return promise;
}

const timeouts = new Set<number>();
const intervals = new Set<number>();

const guarded = (callback: Callback, args: unknown[]): void => void new Watched((resolve) => resolve(callback(...args)));

function clear(id?: number): void {
  if (id !== undefined && (timeouts.delete(id) || intervals.delete(id))) clearTimeout(id);
}

/** What a script finds in place of the engine's own. */
export const globals = {
  Promise: Watched,
  clearTimeout: clear,
  clearInterval: clear,
  queueMicrotask: (callback: Callback): void => void Watched.resolve().then(callback),

  setTimeout(callback: Callback, delay?: number, ...args: unknown[]): number {
    const id = setTimeout(() => timeouts.delete(id) && guarded(callback, args), delay);
    timeouts.add(id);
    return id;
  },

  setInterval(callback: Callback, delay?: number, ...args: unknown[]): number {
    const id = setInterval(() => guarded(callback, args), delay);
    intervals.add(id);
    return id;
  },
};

const pause = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

timers.cancel = () => [...timeouts, ...intervals].forEach(clear);

timers.finish = async () => {
  // Promises settle before any timer fires.
  await pause(0);
  while (timeouts.size > 0) await pause(10);
  timers.cancel();
};
