/* exported inspect, findSyntaxError */

/** @param {Element} element The result is the URL of the file that it comes from. */
function componentOf(element) {
  const holder = element.closest("x-component, .modal");
  return holder?.getAttribute("path") ?? /** @type {any} */ (holder)?.path ?? "";
}

/**
 * Finds out what has become of an error. The result is a `PageError` of `probe/mod.rs`.
 * @param {any} error Alpine puts the element and the expression on it.
 * @param {string} text With its stack, which names the expression too.
 */
function inspect(error, text) {
  /** Alpine evaluates these again when their data changes, and they have no side effects. */
  const BINDING = /^(:|x-(bind|text|html|show|if|for|model))/;
  const { Alpine } = /** @type {any} */ (globalThis);

  /** @param {Attr} attribute */
  const expressionOf = ({ name, value }) => (name === "x-for" ? value.replace(/^.*?\s(in|of)\s/s, "").trim() : value);
  /** @param {Attr} attribute */
  const isCause = (attribute) => /^(x-|:|@)/.test(attribute.name) && text.includes(`[Alpine] ${expressionOf(attribute)} (`);
  const elements = error?.el ? [error.el] : text.includes("[Alpine] ") ? [...document.querySelectorAll("*")] : [];
  /** @type {Attr | undefined} */
  const attribute = elements.flatMap((it) => [...it.attributes]).find((it) => expressionOf(it) === error?.expression || isCause(it));
  const element = attribute?.ownerElement ?? error?.el;
  const expression = attribute ? expressionOf(attribute) : typeof error?.expression === "string" ? error.expression : undefined;

  const state = () => {
    const undefinedName = /(\S+) is not defined/.exec(text)?.[1];
    if (undefinedName && undefinedName in globalThis) return "over";
    if (!attribute || !BINDING.test(attribute.name) || text.startsWith("SyntaxError")) return "thrown";
    if (!element.isConnected || Alpine.evaluate(element, `(() => { try { (${expression}\n); return true } catch {} })()`)) return "over";
    // These are never drawn themselves.
    const drawn = element.matches("template, option") ? element.parentElement : element;
    return drawn.checkVisibility() ? "shown" : "hidden";
  };
  const stores = [...(expression ?? "").matchAll(/\$store\.([\w$]+)\./g)].map((match) => match[1]);
  return {
    text,
    expression,
    component: element && componentOf(element),
    state: state(),
    missingStore: text.includes("properties of undefined") ? stores.find((name) => !Alpine.store(name)) : undefined,
  };
}

/**
 * A failed `import()` does not say where the syntax error is, but a `<script>` does.
 * @param {string} message
 * @param {string[]} modules The source of each. None of them runs.
 * @returns {Promise<{ index: number, url: string, line: number } | undefined>}
 */
async function findSyntaxError(message, modules) {
  for (const [index, source] of modules.entries()) {
    const script = Object.assign(document.createElement("script"), { type: "module" });
    script.textContent = `${source}\n;import { missing as a0kit } from "data:text/javascript,";`;
    /** @type {any} */
    const event = await new Promise((resolve) => {
      addEventListener("error", resolve, { once: true });
      script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
    if (event.error && message.includes(event.error.message)) {
      return { index, url: event.filename.replace(location.origin, ""), line: event.lineno };
    }
  }
}
