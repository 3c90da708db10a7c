/* exported activity */

/**
 * What `a0/activity.js` has noted in a window and in the frames that it may look into.
 * @param {any} view
 * @returns {{ timeouts: boolean, others: boolean }[]}
 */
function activity(view) {
  const own = view?.[Symbol.for("a0kit.activity")];
  if (!own) return [];
  return [own(), ...[...view.document.querySelectorAll("iframe")].flatMap((frame) => activity(frame.contentDocument?.defaultView))];
}
