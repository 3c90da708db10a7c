/* exported locate */

/**
 * One attempt at a `Task` of `actions.rs`, which is answered with an `Attempt`.
 * Locators and conditions are those of `wit/hook/browser.wit`.
 * @param {Record<string, any>[]} locator
 * @param {Record<string, any>} task
 */
async function locate(locator, task) {
  /** @type {Record<string, string>} The elements that have a role without saying so. */
  const IMPLICIT = {
    button: "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])",
    checkbox: "input[type=checkbox]",
    combobox: "select",
    dialog: "dialog",
    heading: "h1, h2, h3, h4, h5, h6",
    img: "img",
    link: "a[href]",
    list: "ul, ol",
    listitem: "li",
    radio: "input[type=radio]",
    row: "tr",
    cell: "td",
    slider: "input[type=range]",
    spinbutton: "input[type=number]",
    table: "table",
    textbox: "textarea, input:is(:not([type]), [type=text], [type=email], [type=password], [type=url], [type=tel])",
  };
  const FIELDS = "input, textarea, select, [contenteditable]:not([contenteditable=false])";

  /** @param {string | null | undefined} text */
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  /** @param {string | null | undefined} text */
  const fold = (text) => tidy(text).toLowerCase();
  /** @param {string} text */
  const quote = (text) => JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);

  const [[action, detail]] = Object.entries(task);
  const [[condition, wanted]] = typeof detail === "string" ? [[detail]] : [...Object.entries(detail), []];
  /** An action also takes what shows only under the mouse, and says what covers its element. */
  const needsSight = action === "expect" ? ["Visible", "Hidden", "Count", "Text"].includes(condition ?? "") : ["count", "readText"].includes(action);
  /** @type {Map<Element, string>} The elements that were found by a text, each with that text. */
  const foundBy = new Map();

  /** @type {(element: Element) => boolean} */
  const isDrawn = (element) => {
    if (getComputedStyle(element).display === "contents") return [...element.children].some(isDrawn);
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  };
  /** @type {(element: any) => Element[]} */
  const labels = (element) => [...(element.labels ?? [])];
  /** @param {Element} element A styled checkbox is hidden, and its label stands in for it. */
  const face = (element) => [element, ...labels(element).filter(() => element.matches("[type=checkbox], [type=radio]"))].find(isDrawn);
  /** @param {Element} element */
  const isSeen = (element) => {
    const [drawn, text] = [face(element), foundBy.get(element)];
    return drawn !== undefined && (text === undefined ? canSee(drawn) : canRead(drawn, text));
  };
  /** @param {Element[]} elements Those that count. */
  const visibleOf = (elements) => {
    const drawn = elements.filter(face);
    const seen = needsSight || drawn.length > 1 ? drawn.filter(isSeen) : drawn;
    return needsSight || seen.length > 0 ? seen : drawn;
  };
  /** @type {(element: any) => string} */
  const shownText = (element) =>
    element.shadowRoot ? textNodes(element).filter((it) => !it.parentElement?.matches("style")).map((it) => it.data).join("") : (element.innerText ?? element.textContent);
  /** @type {(element: any) => string} */
  const valueOf = (element) => element.selectedOptions?.[0]?.label ?? (element.matches("input, textarea") ? element.value : shownText(element));
  /** @param {Element} element */
  const isEnabled = (element) => !element.matches(":disabled") && !element.closest("[aria-disabled=true]");

  /** @param {Element} element All that a user might call it. Bootstrap's tooltips move `title` aside. */
  const names = (element) => [
    ...["aria-label", "title", "data-bs-original-title", "alt", "placeholder"].map((name) => element.getAttribute(name)),
    (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => document.getElementById(id)?.textContent).join(" "),
    ...labels(element).map((label) => (label.contains(element) ? shownText(label).replace(shownText(element), "") : shownText(label))),
    fieldTitle(element, (it) => it.matches(FIELDS) && face(it) !== undefined),
    element.matches(FIELDS) && !element.matches(IMPLICIT.button) ? "" : valueOf(element),
  ];

  /** @type {(elements: Element[], wanted: string, texts: (element: Element) => (string | null)[]) => Element[]} */
  const named = (elements, wanted, texts) => {
    const partly = elements.filter((it) => face(it) && texts(it).some((text) => fold(text).includes(fold(wanted))));
    const fully = partly.filter((it) => texts(it).some((text) => fold(text) === fold(wanted)));
    return visibleOf(fully).length > 0 ? fully : partly;
  };

  /** @type {(scopes: Element[]) => Element[]} */
  const rootsOf = (scopes) => scopes.flatMap((scope) => [scope, ...innerRoots(scope)]);
  /** @type {(scopes: Element[], selector: string) => Element[]} */
  const within = (scopes, selector) => [...new Set(rootsOf(scopes).flatMap((scope) => [...scope.querySelectorAll(selector)]))];

  /** @type {(scope: any, text: string) => Element[]} */
  const innermost = (scope, text) => {
    const element = scope.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? scope.host : scope;
    // `innerText` needs a layout, so `textContent` rules out most of the page first.
    const content = (scope.textContent ?? "").toLowerCase();
    if (!fold(text).split(" ").every((word) => content.includes(word)) || element.matches("script, style")) return [];
    const deeper = [...scope.children].flatMap((child) => innermost(child, text));
    return deeper.length === 0 && isDrawn(element) && fold(shownText(element)).includes(fold(text)) ? [element] : deeper;
  };

  /** @type {Record<string, (elements: Element[], query: any) => [Element[], string]>} */
  const QUERIES = {
    Css: (scopes, selector) => [within(scopes, selector), `\`${selector}\``],
    Text: (scopes, text) => {
      const found = [...new Set(rootsOf(scopes).flatMap((scope) => innermost(scope, text)))];
      for (const element of found) foundBy.set(element, text);
      return [named(found, text, (it) => [shownText(it)]), `the text ${quote(text)}`];
    },
    Role: (scopes, [role, name]) => {
      const found = within(scopes, `[role=${JSON.stringify(role)}], :is(${IMPLICIT[role] ?? ""}):not([role])`);
      return name === null ? [found, `a ${role}`] : [named(found, name, names), `the ${role} ${quote(name)}`];
    },
    Label: (scopes, label) => [named(within(scopes, FIELDS), label, names), `the field ${quote(label)}`],
    HasText: (elements, text) => [elements.filter((it) => fold(shownText(it)).includes(fold(text))), `with ${quote(text)}`],
    Nth: (elements, index) => [[elements.filter(face).at(index) ?? []].flat(), `at index ${index}`],
  };

  /** @type {Element[]} */
  let matches = [document.documentElement];
  const words = [];
  try {
    for (const [kind, query] of locator.flatMap(Object.entries)) {
      const [found, description] = QUERIES[kind](matches, query);
      words.push(words.length === 0 || kind === "HasText" || kind === "Nth" ? description : `> ${description}`);
      matches = found;
    }
  } catch (error) {
    return { invalid: /** @type {Error} */ (error).message };
  }
  const visible = visibleOf(matches);
  const subject = words.join(" ") || "the page";

  /** @type {(expected: string, found: string) => object} */
  const unmet = (expected, found) => ({ unmet: { expected: `${subject} ${expected}`, found } });
  /** @param {Element} element */
  const tag = (element) => `<${[element.localName + (element.id && `#${element.id}`), ...element.classList].join(".")}>`;
  const census = () => {
    if (visible.length > 0) return `${visible.length} visible: ${visible.slice(0, 5).map(tag).join(", ")}`;
    return matches.length > 0 ? `${matches.length} hidden and none visible` : "none";
  };

  if (action === "count") return { done: visible.length };
  if (action === "expect") {
    if (condition === "Visible") return visible.length > 0 ? { done: null } : unmet("to be visible", census());
    if (condition === "Hidden") return visible.length === 0 ? { done: null } : unmet("not to be visible", census());
    if (condition === "Count") return visible.length === wanted ? { done: null } : unmet(`${wanted} times`, census());
  }
  if (visible.length !== 1) return unmet(visible.length === 0 ? "to be visible" : "only once", census());
  /** @type {any} */
  const element = visible[0];

  /** @type {(view: any, x: number, y: number) => number[]} */
  function inTopWindow({ frameElement: frame, parent }, x, y) {
    if (!frame) return [x, y].map(Math.floor);
    const { left, top } = frame.getBoundingClientRect();
    return inTopWindow(parent, x + left + frame.clientLeft, y + top + frame.clientTop);
  }

  /** @param {boolean} mustBeEnabled */
  async function aim(mustBeEnabled) {
    if (mustBeEnabled && !isEnabled(element)) return unmet("to be enabled", "it disabled");
    const target = face(element) ?? element;
    target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const view = element.ownerDocument.defaultView;
    const centre = () => {
      const { left, right, top, bottom } = target.getClientRects()[0] ?? target.getBoundingClientRect();
      const x = (Math.max(left, 0) + Math.min(right, view.innerWidth)) / 2;
      return [x, (Math.max(top, 0) + Math.min(bottom, view.innerHeight)) / 2].map(Math.floor);
    };
    await new Promise(requestAnimationFrame);
    const before = centre();
    await new Promise(requestAnimationFrame);
    const [x, y] = centre();
    if (x !== before[0] || y !== before[1]) return unmet("to stand still", "it moving");
    const hit = element.getRootNode().elementFromPoint(x, y);
    if ([element, ...labels(element)].some((it) => ancestors(hit).includes(it))) return { done: inTopWindow(view, x, y) };
    target.scrollIntoView({ block: "center", behavior: "instant" });
    return unmet("to be within reach", hit ? `it under ${tag(hit)}` : "it outside the window");
  }

  /** @param {string} text */
  function fill(text) {
    if (!element.matches(FIELDS)) return { invalid: `${subject} is no form field, but ${tag(element)}` };
    if (!isEnabled(element) || element.readOnly) return unmet("to be editable", "it disabled or read-only");
    element.focus();
    if (element.matches("select")) {
      const options = [...element.options].map((option) => option.label);
      const index = options.findIndex((label) => fold(label) === fold(text));
      if (index < 0) return unmet(`to offer ${quote(text)}`, options.map(quote).join(", ") || "no option");
      element.selectedIndex = index;
    } else {
      element[element.matches("input, textarea") ? "value" : "innerText"] = text;
    }
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    return { done: null };
  }

  /** @type {(actual: boolean, yes: string, no: string) => object} */
  const state = (actual, yes, no) => (actual === wanted ? { done: null } : unmet(`to be ${wanted ? yes : no}`, `it ${actual ? yes : no}`));

  if (action === "aim") return aim(detail.enabled);
  if (action === "fill") return fill(detail);
  if (action === "readText") return { done: valueOf(element) };
  if (action === "readAttribute") return { done: element.getAttribute(detail) };
  const isChecked = element.checked ?? element.ariaChecked === "true";
  if (action === "isChecked") return { done: isChecked };
  if (condition === "Checked") return state(isChecked, "checked", "unchecked");
  if (condition === "Enabled") return state(isEnabled(element), "enabled", "disabled");
  if (condition === "Value") return valueOf(element) === wanted ? { done: null } : unmet(`to hold ${quote(wanted)}`, quote(valueOf(element)));
  const shown = tidy(valueOf(element));
  if (!fold(shown).includes(fold(wanted))) return unmet(`to show ${quote(wanted)}`, quote(shown));
  return canRead(element, wanted) ? { done: null } : unmet(`to show ${quote(wanted)}`, "that text hidden");
}
