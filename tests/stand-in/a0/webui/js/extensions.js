import { callJsonApi } from "/js/api.js";

async function find(point, filters) {
  const { extensions } = await callJsonApi("/load_webui_extensions", { extension_point: point, filters });
  return extensions.map((path) => `/${path}`);
}

/** As in A0, an extension that fails is only logged. */
export async function callJsExtensions(point, ...data) {
  for (const path of await find(point, ["*.js", "*.mjs"])) {
    try {
      await (await import(path)).default(...data);
    } catch (error) {
      console.error(`Error calling extension: ${path}`, error);
    }
  }
}

const started = new WeakSet();

/** Gives a module the name under which A0 runs it. */
function importInline(code, name) {
  const absolute = code.replace(/\b(from|import)(\s*\(?["'])\//g, `$1$2${location.origin}/`);
  return import(URL.createObjectURL(new Blob([absolute, `\n//# sourceURL=${name}`], { type: "text/javascript" })));
}

/** Fills an element from an HTML file, and runs its scripts. Unlike in A0, the markup is there before they run. */
export async function importComponent(path, element) {
  started.add(element);
  const loading = element.appendChild(Object.assign(document.createElement("div"), { className: "loading" }));
  try {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`Error loading component ${path}: ${response.statusText}`);
    const content = document.createRange().createContextualFragment(await response.text());
    const modules = [...content.querySelectorAll("script[type=module]")];
    modules.forEach((script) => script.remove());
    element.append(content);
    const inline = modules.filter((script) => !script.src);
    const name = (script) => `${path.replaceAll("/", "_")}.${inline.indexOf(script) + 1}.js`;
    await Promise.all(modules.map((script) => (script.src ? import(script.src) : importInline(script.text, name(script)))));
    [...element.children].forEach(globalThis.Alpine.initTree);
    await loadHtmlExtensions(element);
    loading.remove();
  } catch (error) {
    console.error("Error importing component:", error);
  }
}

new MutationObserver(() => {
  const fresh = [...document.querySelectorAll("x-component[path]")].filter((it) => !started.has(it));
  fresh.forEach((it) => importComponent(it.getAttribute("path"), it));
}).observe(document.body, { childList: true, subtree: true });

/** A0 asks once for each point. Here one request serves them all, which makes a page load cheaper. */
export async function loadHtmlExtensions(root) {
  const points = [...root.querySelectorAll("x-extension")];
  const paths = points.length ? await find("", ["*/*.html"]) : [];
  const fill = async (point) => {
    for (const path of paths.filter((it) => it.split("/").at(-2) === point.id)) {
      const component = point.appendChild(document.createElement("x-component"));
      component.setAttribute("path", path);
      await importComponent(path, component);
    }
  };
  await Promise.all(points.map(fill));
}
