/** The `rules` export of both interpreters. */

import type { Rule } from "a0kit:policy/rules@0.1.1";

import { BadOptions, Failure, Skip, Trouble } from "../errors.ts";
import { repo } from "../repo.ts";
import { declared } from "../rules.ts";
import { explain, returning } from "./script.ts";

export function exportRules(load: () => void): { describe(): Rule[]; check(id: string): Promise<void> } {
  return {
    describe() {
      load();
      return [...declared.values()].map(({ manual }) => manual);
    },

    async check(id) {
      load();
      const rule = declared.get(id);
      if (!rule) throw returning({ tag: "other", val: `this component has no rule \`${id}\`` });
      try {
        await rule.check();
      } catch (error) {
        if (error instanceof Skip) throw returning({ tag: "skipped", val: error.message });
        if (error instanceof BadOptions) throw returning({ tag: "bad-options", val: error.message });
        if (error instanceof Trouble) throw returning({ tag: "other", val: error.message });
        blame(rule.manual.stage, error);
      }
    },
  };
}

/** A plugin answers for the exceptions of its own hooks, and for no other rule's. */
function blame(stage: string, error: unknown): void {
  const { summary, trace, at } = explain(error);
  const asserted = error instanceof Failure && stage !== "check";
  if (stage === "") repo.report(summary, { ...at, help: asserted ? error.help : trace });
  else if (asserted) repo.report(summary);
  else throw returning({ tag: "other", val: trace });
}
