// What the loaded step files have defined.
import type { Fixtures } from "./fixtures.ts";

export type Body = (this: object, fixtures: Fixtures, ...args: unknown[]) => unknown;

export interface Definition {
  pattern: string | RegExp;
  body: Body;
  /** `path:line`, relative to the repository. */
  source: string;
}

export interface Hook {
  applies: (tags: string[]) => boolean;
  body: Body;
}

export class Registry {
  readonly steps: Definition[] = [];
  readonly hooks: Record<"before" | "after" | "beforeAll" | "afterAll", Hook[]> = {
    before: [],
    after: [],
    beforeAll: [],
    afterAll: [],
  };
  /** The run of the `BeforeAll` hooks, once a scenario has started it. */
  prepared?: Promise<void>;

  static current = new Registry();
}

/** Thrown to skip the running scenario. */
export class Skip extends Error {}

/** The innermost frame of a stack that lies in the repository, as `path:line`. */
export function placeIn(stack = ""): string | undefined {
  const root = `${process.cwd()}/`;
  for (const [, path = "", line = ""] of stack.matchAll(/(?:file:\/\/|\(|at )(\/[^?\n]*?)(?:\?pass=\d+)?:(\d+):\d+/g)) {
    const file = path.includes("%") ? decodeURIComponent(path) : path;
    const isOurs = file.includes("/node_modules/") || file.startsWith(import.meta.dirname);
    if (file.startsWith(root) && !isOurs) return `${file.slice(root.length)}:${line}`;
  }
  return undefined;
}
