// What the loaded step files have defined.

export type Body = (this: object, fixtures: object, ...args: unknown[]) => unknown;

/** Whether something is meant for a scenario with these tags. */
export type Condition = (tags: string[]) => boolean;

export type Moment = "beforeAll" | "before" | "beforeStep" | "afterStep" | "after" | "afterAll";

export interface Definition {
  pattern: string | RegExp;
  applies: Condition;
  body: Body;
  /** `path:line`, relative to the repository. */
  source: string;
}

export interface Hook {
  moment: Moment;
  applies: Condition;
  body: Body;
}

export class Registry {
  readonly steps: Definition[] = [];
  readonly hooks: Hook[] = [];
  /** The `BeforeAll` hooks that have run, or are running. */
  readonly prepared = new Map<Hook, Promise<void>>();

  static current = new Registry();

  hooksFor(tags: string[]): Hook[] {
    return this.hooks.filter((hook) => hook.applies(tags));
  }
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
