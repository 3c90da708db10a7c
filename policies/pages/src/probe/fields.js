/* exported readFields, editFields */

/** @param {Element} field What the markup binds it to. */
function bindingOf(field) {
  const binding = [...field.attributes].find(({ name }) => /^(x-model|(x-bind)?:(value|checked)$)/.test(name));
  return binding?.value ?? "";
}

/** @param {any} field */
function contentOf(field) {
  return String(field.matches("[type=checkbox], [type=radio]") ? field.checked : field.value);
}

/**
 * The fields that a user can edit, each with an id that is the same when the page is opened again.
 * @param {Element} root
 * @returns {{ id: string, title: string, field: any }[]}
 */
function listFields(root) {
  const NO_VALUE = "[type=button], [type=submit], [type=reset], [type=image], [type=file], [type=hidden], [type=search], [multiple]";
  /** @type {Map<string, number>} */
  const counts = new Map();
  return [...root.querySelectorAll(`:is(input, select, textarea):not(${NO_VALUE}, :disabled, [readonly])`)].map((/** @type {any} */ field) => {
    const label = field.closest(".field")?.querySelector(".field-title") ?? field.labels?.[0];
    const text = [...(label?.childNodes ?? [])].filter((it) => !it.contains(field)).map((it) => it.textContent).join(" ");
    const names = [text.replace(/\s+/g, " ").trim(), field.ariaLabel, bindingOf(field), field.name, field.id, field.placeholder];
    const title = names.find(Boolean) ?? field.localName;
    const kind = `${title} ${bindingOf(field)}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return { id: `${kind} ${counts.get(kind)}`, title, field };
  });
}

/** @param {Element} root What each field shows, by its id. */
function readFields(root) {
  return Object.fromEntries(listFields(root).map(({ id, field }) => [id, contentOf(field)]));
}

/**
 * Edits each field, and says which settings that changed. The results are `Edit`s of `probe/mod.rs`.
 * @param {Element} root
 * @param {() => any} config Gives what Save would send.
 * @param {(action: () => void) => Promise<boolean>} act
 */
async function editFields(root, config, act) {
  const SECRET = /pass(word|phrase)|secret|token(?!s)|credential|(api|access|auth|private|license)[ _-]?key|\bkey\b/i;
  const CHOICE = "select, [type=checkbox], [type=radio]";

  /** @type {(value: any, pointer: string) => [string, string][]} Each value under its JSON pointer. */
  const flatten = (value, pointer) =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([key, inner]) => flatten(inner, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`))
      : [[pointer, JSON.stringify(value)]];

  /** @type {(field: any, value: string) => void} */
  const enter = (field, value) => {
    field.value = value;
    for (const type of ["input", "keyup", "change", "blur", "focusout"]) {
      field.dispatchEvent(type === "keyup" ? new KeyboardEvent(type, { key: "x", bubbles: true }) : new Event(type, { bubbles: type !== "blur" }));
    }
  };

  /** @param {any} field A value of the same form as the present one, so that it is likely to be valid. */
  const otherValue = (field) => {
    const { value, type } = field;
    if (field.matches("select")) {
      const [options, at] = [[...field.options], field.selectedIndex];
      return [...options.slice(at + 1), ...options].find((it) => it.value && it.value !== value && !it.disabled)?.value;
    }
    if (type === "color") return value === "#336699" ? "#996633" : "#336699";
    if (!["text", "textarea", "password", "url", "email", "tel"].includes(type)) {
      const copy = Object.assign(document.createElement("input"), { type, min: field.min, max: field.max, step: field.step === "any" ? "" : field.step });
      copy.value = value;
      copy.stepUp();
      if (copy.value === value) copy.stepDown();
      return copy.value;
    }
    if (/^\s*[[{]/.test(value || field.placeholder)) return undefined;
    if (/^\d+$/.test(value)) return String(Number(value) + 1);
    if (value) return `${value.trimEnd()}x`;
    return type === "url" || field.placeholder.startsWith("http") ? "https://example.invalid" : type === "email" ? "user@example.invalid" : "example";
  };

  /** @param {any} field */
  const change = async (field) => {
    const before = new Map(flatten(config(), ""));
    const value = field.matches("[type=checkbox], [type=radio]") ? null : otherValue(field);
    if (value === undefined) return [];
    if (!(await act(() => (value === null ? field.click() : enter(field, value))))) throw new Error("the page does not come to rest");
    return flatten(config(), "").filter(([pointer, json]) => before.get(pointer) !== json).map(([pointer]) => pointer);
  };

  // A choice may remove other fields, so the choices come last.
  const [edits, seen] = [/** @type {any[]} */ ([]), new Set()];
  for (const areChoices of [false, true]) {
    for (const { id, title, field } of listFields(root).filter((it) => it.field.matches(CHOICE) === areChoices)) {
      const group = field.type === "radio" ? field.name || bindingOf(field) : id;
      if (!field.isConnected || field.disabled || seen.has(group) || (field.type === "radio" && field.checked)) continue;
      seen.add(group);
      const [old, binding] = [contentOf(field), bindingOf(field)];
      const isSecret = field.type === "password" || (!areChoices && field.type !== "number" && SECRET.test(`${title} ${binding}`));
      let keys = await change(field);
      // The choice may have been what the setting held anyway.
      if (keys.length === 0 && areChoices && field.type !== "radio") keys = [...(await change(field)), ...(await change(field))];
      // A made-up key could set off the plugin's real work.
      if (isSecret) await act(() => enter(field, old));
      const attributes = field.getAttributeNames();
      edits.push({
        id, title, binding, old, isSecret, field,
        keys: [...new Set(keys)],
        name: field.name || field.id,
        component: componentOf(field),
        isMadeUp: !areChoices && field.type !== "range",
        isNumber: ["number", "range"].includes(field.type),
        hasHandler: attributes.some((/** @type {string} */ name) => /^(@|x-on:|on)key/.test(name)),
        hasListener: attributes.some((/** @type {string} */ name) => /^(@|x-on:|on)(input|change|blur)/.test(name)),
        isReadable: attributes.some((/** @type {string} */ name) => /^(x-model|x-ref|id$|name$|@|x-on:)/.test(name)),
      });
    }
  }
  return edits.filter(({ field }) => field.isConnected).map(({ field, ...edit }) => ({ ...edit, new: contentOf(field) }));
}
