// The first argument of every step and hook.
import type { Page } from "@playwright/test";

import { expect } from "./expect.ts";
import { ChatPage, PluginsPage } from "./pages.ts";
import { refuseOthers } from "./refuse.ts";
import { modifiers, test } from "./test.ts";

export type Fixtures = ReturnType<typeof fixturesOf>;

export interface StepInfo {
  /** Its text, without the keyword. */
  title: string;
  docStringType?: string;
  error?: Error;
}

export function fixturesOf(page: Page, { title, tags, path }: { title: string; tags: string[]; path: string }) {
  const { A0_BASE_URL = "", A0_USERNAME = "", A0_PASSWORD = "", PLUGIN_NAME, PLUGIN_DISPLAY_NAME } = process.env;
  const context = page.context();
  const $step: StepInfo = { title: "" };
  const worker = { workerIndex: 0, parallelIndex: 0 };
  const testInfo = {
    ...worker,
    ...modifiers,
    title,
    tags,
    retry: 0,
    annotations: [],
    status: "passed",
    expectedStatus: "passed",
    error: undefined as Error | undefined,
  };
  const fixtures = {
    page,
    context,
    browser: context.browser(),
    browserName: "chromium",
    viewport: page.viewportSize(),
    request: context.request,
    baseURL: A0_BASE_URL,
    loggedInPage: page,
    credentials: { username: A0_USERNAME, password: A0_PASSWORD },
    pluginsPage: new PluginsPage(page),
    chatPage: new ChatPage(page),
    $step,
    $tags: tags,
    $test: test,
    $testInfo: refuseOthers(testInfo, (name) => `\`$testInfo.${name}\``),
    $uri: path,
    $workerInfo: refuseOthers(worker, (name) => `\`$workerInfo.${name}\``),
    // What `behaviour.mjs` takes besides.
    expect,
    pluginName: PLUGIN_NAME,
    displayName: PLUGIN_DISPLAY_NAME,
  };
  return refuseOthers(fixtures, (name) => `fixture \`${name}\``);
}

/** As in Playwright, a function asks for a fixture by naming it in its first parameter. */
export function asksFor(body: object, fixture: keyof Fixtures): boolean {
  const names = /^[^(]*\(\s*\{([^}]*)\}/.exec(Function.prototype.toString.call(body))?.[1] ?? "";
  return new RegExp(`\\b${fixture}\\b`).test(names);
}
