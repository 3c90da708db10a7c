// What step files get when they import the devkit's fixtures, playwright-bdd or @playwright/test.
import parseTags from "@cucumber/tag-expressions";

import { lacks } from "./refuse.ts";
import { type Body, type Condition, type Moment, placeIn, Registry } from "./registry.ts";
import { test } from "./test.ts";

export { chromium, devices, errors, request, selectors } from "@playwright/test";
export { expect, mergeExpects } from "./expect.ts";
export { ChatPage, LoginPage, PluginsPage, dismissFirstRunModals, suppressOnboarding } from "./pages.ts";
export { DataTable } from "./table.ts";
export { test, test as default };

/** playwright-bdd takes options before the function. */
type Arguments = [Body] | [string | { tags?: string }, Body];

export function createBdd(_test?: unknown, defaults: { tags?: string; worldFixture?: string } = {}) {
  if (defaults.worldFixture) throw new Error(lacks("option `worldFixture`"));

  function split(args: Arguments): [Condition, Body] {
    const [options, body] = args.length === 1 ? ["", ...args] : args;
    const conditions = [defaults.tags, typeof options === "string" ? options : options.tags].map((it) => parseTags(it ?? ""));
    return [(tags) => conditions.every((it) => it.evaluate(tags)), body];
  }

  function Step(pattern: string | RegExp, ...args: Arguments): Body {
    const [applies, body] = split(args);
    Registry.current.steps.push({ pattern, applies, body, source: placeIn(new Error().stack) ?? "a step file" });
    return body;
  }

  const hook = (moment: Moment) => (...args: Arguments): void => {
    const [applies, body] = split(args);
    Registry.current.hooks.push({ moment, applies, body });
  };

  return {
    Given: Step,
    When: Step,
    Then: Step,
    Step,
    Before: hook("before"),
    After: hook("after"),
    BeforeScenario: hook("before"),
    AfterScenario: hook("after"),
    BeforeStep: hook("beforeStep"),
    AfterStep: hook("afterStep"),
    BeforeAll: hook("beforeAll"),
    AfterAll: hook("afterAll"),
    BeforeWorker: hook("beforeAll"),
    AfterWorker: hook("afterAll"),
  };
}

export const { Given, When, Then, Step, Before, After, BeforeStep, AfterStep, BeforeAll, AfterAll } = createBdd();
export const createA0Fixtures = (): typeof test => test;
