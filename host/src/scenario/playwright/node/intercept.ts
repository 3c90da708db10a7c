// Sees each call that a step makes to Playwright. No public API does, so this relies on the
// connection of the pinned version.
import type { Browser } from "@playwright/test";

import { callers } from "./caller.ts";

interface Connection {
  sendMessageToServer: (target: { _type: string }, method: string, params: unknown, options: { timeout?: number }) => Promise<unknown>;
}

/** These wait for A0 or for the clock, and will end well without the plugin too. */
const NO_WAIT_FOR_THE_PAGE = new Set(["goto", "reload", "goBack", "goForward", "screenshot", "waitForTimeout"]);
/** These set a page up, or only keep Playwright's books. */
const NEEDS_NO_DOCUMENT = /^(__|updateSubscription|addInitScript|setNetworkInterceptionPatterns|exposeBinding)/;

let calls = 0;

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
    caller.wait = options.timeout && !NO_WAIT_FOR_THE_PAGE.has(method) ? ++calls : null;
    const answer = await send(target, method, params, options);
    caller.wait = null;
    return answer;
  };
}
