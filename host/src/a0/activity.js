// Notes what could still change the page. A0's own timers do not count, unless the user has just
// set one off, because its clock and its polling never end.
{
  /** A longer timer is not part of the answer to a click. */
  const SHORT_MILLISECONDS = 10_000;
  /** A0's clock changes once a second, so this must be less. */
  const STILL_MILLISECONDS = 500;
  /** A script of A0 or of a built-in plugin, as a line of a stack shows it. */
  const A0_SCRIPT = /[( ]https?:\/\/[^/]+\/(?!(usr\/)?plugins\/[^_])\S+\.m?js\b/;

  /** @type {any} */
  const global = globalThis;
  const { setTimeout, setInterval, clearTimeout } = globalThis;
  /** @type {Map<number, { repeats: boolean }>} */
  const timers = new Map();
  let changed = 0;

  /** @type {(native: Function, repeats: boolean) => Function} */
  const noting = (native, repeats) => (/** @type {any[]} */ ...args) => {
    const id = native(...args);
    // The first two lines are the message and this function.
    const callers = (new Error().stack ?? "").split("\n").slice(2).filter((line) => !line.endsWith("(<anonymous>)"));
    const counts = callers.some((line) => !A0_SCRIPT.test(line)) || (!repeats && global.event instanceof UIEvent);
    if (counts && !(args[1] > SHORT_MILLISECONDS)) {
      timers.set(id, { repeats });
      if (!repeats) setTimeout(() => timers.delete(id), args[1]);
    }
    return id;
  };
  global.setTimeout = noting(setTimeout, false);
  global.setInterval = noting(setInterval, true);
  global.clearTimeout = global.clearInterval = (/** @type {number} */ id) => {
    timers.delete(id);
    clearTimeout(id);
  };

  const changes = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(() => (changed = performance.now())).observe(document, changes);

  /** @param {Animation} animation A spinner never ends, and so does not count. */
  const endsSoon = (animation) => animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) <= SHORT_MILLISECONDS;

  // `browser/settle.rs` calls this.
  global[Symbol.for("a0kit.activity")] = () => ({
    timeouts: [...timers.values()].some((timer) => !timer.repeats),
    others: timers.size > 0 || performance.now() - changed < STILL_MILLISECONDS || document.getAnimations().some(endsSoon),
  });
}
