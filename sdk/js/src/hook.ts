/** Write hooks: functions that judge a running Agent Zero, and fail by `expect`. */

import { type A0, a0 } from "./a0.ts";
import { Chat } from "./agent.ts";
import { declare, type Manual } from "./rules.ts";
import { judge } from "./unchecked.ts";

export type { A0, Response } from "./a0.ts";
export type { Chat, LogItem } from "./agent.ts";
export { Refused } from "./calls.ts";
export { expect } from "./expect.ts";
export type { Output } from "./output.ts";

export type Stage =
  | "install"
  | "execute"
  | "verify-installed"
  | "uninstall"
  | "verify-uninstalled"
  | "git-install"
  | "update"
  | "partial-config"
  | "recreate";
export type Hook = (a0: A0) => void | Promise<void>;

/** Declares one of the plugin's own hooks. They run in the order of the file. A default export is one too. */
export function hook(summary: string, verify: Hook): void {
  declare({ id: `hook/${summary.toLowerCase().replace(/\s+/g, "-")}`, summary }, "", () => run(summary, verify));
}

/** Declares a rule of a bundle. */
export function liveRule(manual: Manual & { stage: Stage }, verify: Hook): void {
  declare(manual, manual.stage, () => run(manual.id, verify));
}

function run(name: string, verify: Hook): Promise<void> {
  a0.agent = new Chat();
  return judge(name, () => verify(a0));
}
