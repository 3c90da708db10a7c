/* exported protectUserData */

/**
 * Runs before each page of somebody's own A0. The page never learns of the user's chats, tasks and
 * notifications, so it can neither show nor change them. `client/user_data.rs` has the other half.
 * @param {{ theirs: string[], prefix: string, calls: { path: string, field: string, opens: boolean }[] }} data
 * @param {(id: string) => void} noteOpening
 */
function protectUserData({ theirs, prefix, calls }, noteOpening) {
  const { parse } = JSON;
  /** Chats with ids of a step's or the plugin's choosing. */
  const entered = new Set();

  /** @param {any} id */
  const isOurs = (id) => !theirs.includes(id) && (String(id).startsWith(prefix) || entered.has(id));

  /**
   * A0's state comes bare from a poll, and in an envelope from its socket.
   * @param {any} value
   * @returns {any}
   */
  function hideTheirs(value, depth = 4) {
    if (typeof value !== "object" || value === null || depth === 0) return value;
    /** @type {(key: string, keep: (item: any) => boolean) => void} */
    const filter = (key, keep) => {
      if (Array.isArray(value[key])) value[key] = value[key].filter(keep);
    };
    if (Array.isArray(value.contexts) && "log_version" in value) {
      if (theirs.includes(value.context)) Object.assign(value, { logs: [], log_progress: "", deselect_chat: true });
      else if (value.context) entered.add(value.context);
      filter("contexts", (chat) => isOurs(chat.id) || isOurs(chat.parent_context_id));
    }
    for (const key of ["tasks", "notifications"]) {
      filter(key, (item) => !theirs.includes(item?.id) && !theirs.includes(item?.uuid));
    }
    if (value.contexts === undefined) Object.values(value).forEach((inner) => hideTheirs(inner, depth - 1));
    return value;
  }

  JSON.parse = (text, reviver) => hideTheirs(parse(text, reviver));
  const { json } = Response.prototype;
  Response.prototype.json = async function () {
    return hideTheirs(await json.call(this));
  };

  const { fetch } = globalThis;
  globalThis.fetch = async (input, init) => {
    const { origin, pathname } = new URL(input instanceof Request ? input.url : input, document.baseURI);
    const call = calls.find(({ path }) => path === pathname && origin === location.origin);
    if (!call) return fetch(input, init);

    const request = new Request(input, init);
    const form = init?.body instanceof FormData ? init.body : undefined;
    const fields = form ? Object.fromEntries(form) : await request.clone().json().catch(() => ({}));
    const id = String(fields?.[call.field] || prefix + Math.random().toString(36).slice(2));
    if (theirs.includes(id)) return new Response("under `--url`, a0kit leaves the user's chats alone", { status: 409 });
    if (call.opens) {
      entered.add(id);
      noteOpening(id);
    }
    form?.set(call.field, id);
    if (form) return fetch(input, init);
    request.headers.set("Content-Type", "application/json");
    return fetch(request, { method: "POST", body: JSON.stringify({ ...fields, [call.field]: id }) });
  };
}
