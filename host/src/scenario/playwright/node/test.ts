// Playwright's `test`, as far as it makes sense inside a step.
import { callers } from "./caller.ts";
import { expect } from "./expect.ts";
import { lacks, refuseOthers } from "./refuse.ts";
import { Skip } from "./registry.ts";

function skip(...args: [] | [condition: unknown, reason?: string]): void {
  if (args.length === 0 || args[0]) throw new Skip(args[1] ?? "a step called `test.skip`");
}

/** What `test` and `$testInfo` share. A step's time is `limits.hook_seconds`. */
export const modifiers = { skip, fixme: skip, setTimeout: (): void => undefined, slow: (): void => undefined };

export const test = refuseOthers(
  {
    ...modifiers,
    expect,
    step: <T>(_title: string, body: () => T): T => body(),
    info: (): object | undefined => callers.getStore()?.testInfo,
    extend: (): never => {
      throw new Error(lacks("`test.extend`, so keep state in a module variable or in `this`"));
    },
  },
  (name) => `\`test.${name}\``,
);
