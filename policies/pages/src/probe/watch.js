/* exported watch */

/**
 * Starts to note the page's errors, requests and timers.
 * @param {string} plugin Its name.
 */
function watch(plugin) {
  const TICK_MILLISECONDS = 20;
  /** A longer timer is not part of opening a page or of editing a field. */
  const TIMER_MILLISECONDS = 1_500;
  const PATIENCE_MILLISECONDS = 15_000;
  const BODY_CHARACTERS = 20_000;
  /** How A0 logs a component that does not load. */
  const LOADER = /^(Error (importing component|loading (modal content|components)|calling extension)|Failed to load inline module)/;

  /** @type {any} */
  const global = globalThis;
  const { fetch, setTimeout, clearTimeout } = globalThis;
  /** @type {Map<any, { text: string, isHandled: boolean }>} A0 logs one error several times. */
  const errors = new Map();
  /** @type {object[]} */
  const requests = [];
  const [pending, timers] = [new Set(), new Set()];
  let [isActing, hasLoadFailed] = [false, false];

  /** @type {(error: any, text: string, isHandled: boolean) => void} */
  const noteError = (error, text, isHandled) => {
    // A script that does not load rejects with an event. Its request says more.
    if (error instanceof Event || errors.get(error)?.isHandled === false) return;
    errors.set(error, { text: text.replaceAll(location.origin, ""), isHandled });
  };
  /** @param {any} error */
  const textOf = (error) => String(error?.stack ?? error?.message ?? error);
  addEventListener("error", ({ error, message, filename, lineno }) => {
    const text = textOf(error ?? message);
    noteError(error ?? message, /\n\s+at /.test(text) || !filename ? text : `${text}\n    at ${filename}:${lineno}:1`, false);
  });
  addEventListener("unhandledrejection", ({ reason }) => noteError(reason, textOf(reason), false));
  const log = console.error;
  console.error = (...words) => {
    const isLoader = typeof words[0] === "string" && LOADER.test(words[0]);
    const error = words.find((word) => word instanceof Error);
    hasLoadFailed ||= isLoader;
    if (error) noteError(error, isLoader ? `${words[0]} ${textOf(error)}` : textOf(error), !isLoader);
    log(...words);
  };

  /** @param {string} address Without A0's origin, and without the query, which may hold a token. */
  const shorten = (address) => {
    const url = new URL(address, document.baseURI);
    return url.origin === location.origin ? url.pathname : url.origin + url.pathname;
  };
  /** @type {(url: string, response: Response) => Promise<void>} */
  const noteResponse = async (url, response) => {
    const isTelling = !response.ok || response.headers.get("Content-Type")?.includes("json");
    const body = isTelling ? await response.clone().text() : "";
    const isDeclined = /"(ok|success|configured|connected|authenticated|available)":\s*false|"error":\s*["{]|"status":\s*"error"/.test(body);
    requests.push({ url, status: response.status, isDeclined, body: response.ok ? "" : body.slice(0, BODY_CHARACTERS) });
  };
  global.fetch = (/** @type {any} */ input, /** @type {any} */ init) => {
    const answer = fetch(input, init);
    const url = shorten(input?.url ?? input);
    if (url === "/api/poll" || /^(blob|data):/.test(input)) return answer;
    const noted = answer.then(
      (response) => noteResponse(url, response).catch(() => {}),
      (error) => error?.message === "Failed to fetch" && requests.push({ url, status: 0 }),
    );
    pending.add(noted);
    noted.then(() => pending.delete(noted));
    // The caller gets a promise of its own, so that a rejection which it ignores is still reported.
    return answer.then();
  };
  new PerformanceObserver((list) => {
    for (const { name, initiatorType, responseStatus } of /** @type {PerformanceResourceTiming[]} */ (list.getEntries())) {
      // A picture has no status either if its element is removed early.
      const isTelling = responseStatus > 0 || ["script", "link", "xmlhttprequest"].includes(initiatorType);
      if (initiatorType !== "fetch" && name.startsWith("http") && isTelling) {
        requests.push({ url: shorten(name), status: responseStatus });
      }
    }
  }).observe({ type: "resource" });

  global.setTimeout = (/** @type {any} */ callback, milliseconds = 0, /** @type {any[]} */ ...rest) => {
    const id = setTimeout(callback, milliseconds, ...rest);
    // The first two lines are the message and this function. An inline script has no name.
    const callers = (new Error().stack ?? "").split("\n").slice(2).join();
    if (milliseconds <= TIMER_MILLISECONDS && (isActing || callers.includes(plugin) || /<anonymous>:\d/.test(callers))) {
      timers.add(id);
      setTimeout(() => timers.delete(id), milliseconds);
    }
    return id;
  };
  global.clearTimeout = (/** @type {any} */ id) => {
    timers.delete(id);
    clearTimeout(id);
  };

  // A dialog of the browser's would cut the running call off.
  Object.assign(global, { alert() {}, confirm: () => true, prompt: () => null });

  /** @param {number} milliseconds */
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  /** @type {(holds: () => any, milliseconds?: number) => Promise<boolean>} */
  const until = async (holds, milliseconds = PATIENCE_MILLISECONDS) => {
    for (const end = performance.now() + milliseconds; !holds(); await sleep(TICK_MILLISECONDS)) {
      if (performance.now() > end) return false;
    }
    return true;
  };

  /** Waits until the page has nothing more to do. False if it never gets there. */
  const settle = () => {
    const timersEnd = performance.now() + TIMER_MILLISECONDS + TICK_MILLISECONDS;
    const isLoading = () => !hasLoadFailed && document.querySelector(".modal :is(x-component, .modal-bd) > div.loading:not([x-show])");
    let quietTicks = 0;
    return until(() => {
      const isBusy = pending.size > 0 || isLoading() || (timers.size > 0 && performance.now() < timersEnd);
      quietTicks = isBusy ? 0 : quietTicks + 1;
      return quietTicks > 3;
    });
  };

  return {
    until,
    settle,
    /** @param {() => void} action What a user does. This waits only for what it sets off. */
    async act(action) {
      timers.clear();
      isActing = true;
      action();
      isActing = false;
      await sleep(0);
      return pending.size + timers.size === 0 || settle();
    },
    hasErrors: () => errors.size > 0,
    /** What has happened since the last call. */
    take() {
      const taken = { errors: [...errors], requests: requests.splice(0) };
      [errors, pending, timers].forEach((it) => it.clear());
      hasLoadFailed = false;
      return taken;
    },
  };
}
