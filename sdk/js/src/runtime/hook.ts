/** The exports of the interpreter for hooks and steps. */

import type { Definition, Step } from "a0kit:hook/steps@0.1.1";

import { a0 } from "../a0.ts";
import { defined } from "../definitions.ts";
import { Failure, Skip, Trouble } from "../errors.ts";
import * as hookSdk from "../hook.ts";
import * as a0kit from "../index.ts";
import * as stepsSdk from "../steps.ts";
import { judge } from "../unchecked.ts";
import { exportRules } from "./rules.ts";
import { explain, load, returning } from "./script.ts";

function loadScript(): void {
  load({ a0kit, "a0kit/hook": hookSdk, "a0kit/steps": stepsSdk }, ({ default: verify }) => {
    if (typeof verify === "function") hookSdk.hook(verify.name || "default", verify as hookSdk.Hook);
  });
}

export const rules = exportRules(loadScript);

export const steps = {
  definitions(): Definition[] {
    loadScript();
    return defined.map(({ pattern }) => ({ pattern, summary: "" }));
  },

  async run(index: number, { arguments: texts, table, docString }: Step): Promise<void> {
    loadScript();
    const step = defined[index];
    if (!step) throw returning({ tag: "other", val: `this component has no step ${index}` });
    const extras = [...(table.length > 0 ? [table] : []), ...(docString === undefined ? [] : [docString])];
    try {
      await judge(step.pattern, () => step.run(a0.page, ...texts, ...extras), !a0.repo.options.more_steps);
    } catch (error) {
      if (error instanceof Skip) throw returning({ tag: "skipped", val: error.message });
      if (error instanceof Trouble) throw returning({ tag: "other", val: error.message });
      const { summary, trace, at } = explain(error);
      throw returning({ tag: "failed", val: error instanceof Failure && at ? `${summary} (${at.path}:${at.line})` : trace });
    }
  },
};
