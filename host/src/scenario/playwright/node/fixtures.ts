// The first argument of every step and hook.
import { expect, type Page } from "@playwright/test";

import { test } from "./devkit.ts";
import { ChatPage, PluginsPage } from "./pages.ts";

export type Fixtures = ReturnType<typeof fixturesOf>;

export function fixturesOf(page: Page, title: string, tags: string[]) {
  const { A0_BASE_URL = "", A0_USERNAME = "", A0_PASSWORD = "", PLUGIN_NAME, PLUGIN_DISPLAY_NAME } = process.env;
  const context = page.context();
  return {
    page,
    context,
    browser: context.browser(),
    request: context.request,
    baseURL: A0_BASE_URL,
    loggedInPage: page,
    credentials: { username: A0_USERNAME, password: A0_PASSWORD },
    pluginsPage: new PluginsPage(page),
    chatPage: new ChatPage(page),
    $test: test,
    $testInfo: { title, skip: test.skip },
    $tags: tags,
    // What `behaviour.mjs` takes besides.
    expect,
    pluginName: PLUGIN_NAME,
    displayName: PLUGIN_DISPLAY_NAME,
  };
}

/** As in Playwright, a function asks for a fixture by naming it in its first parameter. */
export function asksFor(body: object, fixture: keyof Fixtures): boolean {
  const names = /^[^(]*\(\s*\{([^}]*)\}/.exec(Function.prototype.toString.call(body))?.[1] ?? "";
  return new RegExp(`\\b${fixture}\\b`).test(names);
}
