// Sees each call that a step makes to Playwright. No public API does, so this relies on the
// connection of the pinned version.
import { AsyncLocalStorage } from "node:async_hooks";

import type { Browser } from "@playwright/test";

/** The running step, which every promise that it starts inherits. */
export interface Caller {
  /** The longest that a call may wait for the page, in milliseconds. */
  waitLimit: number | null;
  /** Resolves once the page may be used. A step that navigates first needs nothing loaded. */
  usePage(navigates: boolean): Promise<void> | undefined;
  fail(error: unknown): void;
}

export const callers = new AsyncLocalStorage<Caller>();

interface Connection {
  sendMessageToServer: (target: { _type: string }, method: string, params: unknown, options: { timeout?: number }) => Promise<unknown>;
}

/** These wait for A0 or for the clock, which the absence of a plugin does not prolong. */
const NOT_SHORTENED = new Set(["goto", "reload", "goBack", "goForward", "screenshot", "waitForTimeout"]);
/** These set a page up, or only keep Playwright's books. */
const NEEDS_NO_DOCUMENT = /^(__|updateSubscription|addInitScript|setNetworkInterceptionPatterns|exposeBinding)/;

export function intercept(browser: Browser): void {
  const connection = (browser as unknown as { _connection: Connection })._connection;
  const send = connection.sendMessageToServer.bind(connection);
  connection.sendMessageToServer = async (target, method, params, options) => {
    const caller = callers.getStore();
    if (!caller || !["Page", "Frame", "ElementHandle"].includes(target._type) || NEEDS_NO_DOCUMENT.test(method)) {
      return send(target, method, params, options);
    }
    const loading = caller.usePage(method === "goto");
    if (loading) await loading;
    const { waitLimit } = caller;
    const shortened = waitLimit !== null && options.timeout && !NOT_SHORTENED.has(method);
    return send(target, method, params, shortened ? { ...options, timeout: Math.min(options.timeout ?? 0, waitLimit) } : options);
  };
}
