// What step files get when they import the devkit's fixtures, playwright-bdd or @playwright/test.
import parseTags from "@cucumber/tag-expressions";

import { type Body, placeIn, Registry, Skip } from "./registry.ts";

export { devices, errors, expect, mergeExpects, request, selectors } from "@playwright/test";
export { ChatPage, LoginPage, PluginsPage, dismissFirstRunModals, suppressOnboarding } from "./pages.ts";
export { DataTable } from "./table.ts";

type Options = string | { tags?: string };

/** playwright-bdd takes options before the function. */
function split(args: [Body] | [Options, Body]): [string | undefined, Body] {
  if (args.length === 1) return [undefined, args[0]];
  return [typeof args[0] === "string" ? args[0] : args[0].tags, args[1]];
}

function define(pattern: string | RegExp, ...args: [Body] | [Options, Body]): Body {
  const [, body] = split(args);
  Registry.current.steps.push({ pattern, body, source: placeIn(new Error().stack) ?? "a step file" });
  return body;
}

function hook(moment: keyof Registry["hooks"]) {
  return (...args: [Body] | [Options, Body]): void => {
    const [expression, body] = split(args);
    const condition = parseTags(expression ?? "");
    Registry.current.hooks[moment].push({ applies: (tags) => condition.evaluate(tags), body });
  };
}

function skip(...args: [] | [condition: unknown, reason?: string]): void {
  if (args.length === 0 || args[0]) throw new Skip(args[1] ?? "a step called `test.skip`");
}

export const [Given, When, Then, Step] = [define, define, define, define];
export const [Before, After] = [hook("before"), hook("after")];
export const [BeforeAll, AfterAll] = [hook("beforeAll"), hook("afterAll")];

export const test = {
  skip,
  fixme: skip,
  step: <T>(_title: string, body: () => T): T => body(),
  // A step's time is `browser.step_seconds`.
  setTimeout: (): void => undefined,
  slow: (): void => undefined,
  extend: (): never => {
    throw new Error("a0kit has no custom fixtures; keep the state in a module variable, or in `this`");
  },
};

export const createA0Fixtures = (): typeof test => test;
export const createBdd = () => ({ Given, When, Then, Step, Before, After, BeforeAll, AfterAll });
