// As much of Alpine as small pages use. After any change of data, every binding runs again.

const AsyncFunction = async function () {}.constructor;
const [proxies, targets, scopes] = [new WeakMap(), new WeakMap(), new WeakMap()];
const initialised = new WeakSet();
let bindings = [];
let isDue = false;

function update() {
  isDue = false;
  bindings = bindings.filter(({ element }) => element.isConnected);
  for (const { element, run } of [...bindings]) if (element.isConnected) run();
}

function reactive(value) {
  const isData = Array.isArray(value) || value?.constructor === Object;
  if (!isData || targets.has(value)) return value;
  const set = (target, key, fresh, receiver) => {
    if (!isDue && reactive(target[key]) !== reactive(fresh)) queueMicrotask(update);
    isDue ||= reactive(target[key]) !== reactive(fresh);
    return Reflect.set(target, key, fresh, receiver);
  };
  if (!proxies.has(value)) proxies.set(value, new Proxy(value, { get: (...access) => reactive(Reflect.get(...access)), set }));
  targets.set(proxies.get(value), value);
  return proxies.get(value);
}

const stores = reactive({});

function scopeOf(element, extras) {
  const layers = [{ $store: stores, $el: element, ...extras }];
  for (let at = element; at; at = at.parentElement) layers.push(...(scopes.get(at) ?? []));
  const owner = (key) => layers.find((layer) => key in layer);
  return new Proxy({}, { has: (_, key) => Boolean(owner(key)), get: (_, key) => owner(key)?.[key], set: (_, key, value) => Reflect.set(owner(key), key, value) });
}

/** Alpine throws an error again later, with its element and its expression. */
function report(error, el, expression) {
  setTimeout(() => {
    throw Object.assign(error, { el, expression });
  });
}

function compile(Kind, body, expression) {
  return Object.defineProperty(new Kind("scope", `with (scope) { ${body}\n}`), "name", { value: `[Alpine] ${expression}` });
}

function evaluate(element, expression) {
  return compile(Function, `return (${expression}\n)`, expression)(scopeOf(element));
}

async function execute(element, expression, extras) {
  try {
    await compile(AsyncFunction, /^\s*(if|let|const)\b|;/.test(expression) ? expression : `return ${expression.trim()}`, expression)(scopeOf(element, extras));
  } catch (error) {
    report(error, element, expression);
  }
}

function bind(element, expression, apply) {
  let hasThrown = false;
  const run = () => {
    try {
      apply(evaluate(element, expression));
      hasThrown = false;
    } catch (error) {
      if (!hasThrown) report(error, element, expression);
      hasThrown = true;
    }
  };
  bindings.push({ element, run });
  run();
}

function bindProperty(element, expression, property) {
  let last;
  bind(element, expression, (value) => last === value || (element[property] = last = value));
}

/** Keeps one copy of a template for each of the scopes that `list` gives. */
function repeat(template, expression, list) {
  let [copies, shown] = [[], "[]"];
  bind(template, expression, (value) => {
    const layers = list(value);
    if (shown === (shown = JSON.stringify(layers))) return;
    copies.forEach((copy) => copy.remove());
    copies = layers.map(() => template.content.firstElementChild.cloneNode(true));
    template.after(...copies);
    copies.forEach((copy, index) => scopes.set(copy, [layers[index]]));
    copies.forEach(initTree);
  });
}

const DIRECTIVES = {
  "x-init": execute,
  "x-create": execute,
  "x-effect": (element, expression) => bind(element, expression, () => {}),
  "x-text": (element, expression) => bind(element, expression, (text) => (element.textContent = text ?? "")),
  "x-show": (element, expression) => bind(element, expression, (isShown) => (element.style.display = isShown ? "" : "none")),
  "x-html": (element, expression) => bindProperty(element, expression, "innerHTML"),
  "x-if": (template, expression) => repeat(template, expression, (holds) => (holds ? [{}] : [])),
  "x-for"(template, loop) {
    const [, name, items] = /^\W*(\w+).*?\s(?:in|of)\s+(.*)/s.exec(loop);
    repeat(template, items, (values) => [...(values ?? [])].map((value) => ({ [name]: value })));
  },
  "x-model"(field, expression, modifiers) {
    const property = field.type === "checkbox" ? "checked" : "value";
    bind(field, expression, (value) => (field[property] = value ?? ""));
    field.addEventListener(field.matches("select") ? "change" : "input", () => {
      execute(field, `${expression} = $value`, { $value: modifiers.includes("number") ? Number(field.value) : field[property] });
    });
  },
};

function initTree(element) {
  if (initialised.has(element)) return;
  initialised.add(element);
  if (element.hasAttribute("x-data")) {
    const expression = element.getAttribute("x-data") || "{}";
    try {
      scopes.set(element, [reactive(evaluate(element, expression)), ...(scopes.get(element) ?? [])]);
    } catch (error) {
      report(error, element, expression);
    }
  }
  for (const { name, value } of [...element.attributes]) {
    const [directive, ...modifiers] = name.split(".");
    if (name.startsWith("@")) element.addEventListener(directive.slice(1), ($event) => execute(element, value, { $event }));
    else if (name.startsWith(":") && name !== ":key") bindProperty(element, value, name === ":class" ? "className" : name.slice(1));
    else DIRECTIVES[directive]?.(element, value, modifiers);
  }
  if (!element.matches("x-component")) [...element.children].forEach(initTree);
}

function store(name, model) {
  if (model) stores[name] = model;
  return stores[name];
}

globalThis.Alpine = { evaluate, initTree, store };
