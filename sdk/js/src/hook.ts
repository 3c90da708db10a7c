/** Write hooks: functions that judge a running Agent Zero, and fail by `expect`. */

import { type A0, a0 } from "./a0.ts";
import { Failure } from "./errors.ts";
import { declare, type Manual } from "./rules.ts";

export type { A0, Output, Response } from "./a0.ts";
export { Refused } from "./calls.ts";
export { expect } from "./expect.ts";

export type Stage = "install" | "verify-installed" | "uninstall" | "verify-uninstalled";
export type Hook = (a0: A0) => void | Promise<void>;

/** Declares one of the plugin's own hooks. They run in the order of the file. A default export is one too. */
export function hook(summary: string, verify: Hook): void {
  declare({ id: `hook/${summary.toLowerCase().replace(/\s+/g, "-")}`, summary }, "", () => run(summary, verify));
}

/** Declares a rule of a bundle. */
export function liveRule(manual: Manual & { stage: Stage }, verify: Hook): void {
  declare(manual, manual.stage, () => run(manual.id, verify));
}

async function run(name: string, verify: (a0: A0) => unknown): Promise<void> {
  // A comparison in place of `expect` would otherwise always pass.
  if ((await verify(a0)) === false) throw new Failure(`\`${name}\` returned false`);
}
