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

/** Fills an element from an HTML file and runs its scripts. There is no Alpine, so `x-data` and its like do nothing. */
export async function importComponent(path, element) {
  const html = await (await fetch(path)).text();
  element.append(document.createRange().createContextualFragment(html));
  await loadHtmlExtensions(element);
}

export async function loadHtmlExtensions(root) {
  const fill = async (point) => {
    for (const path of await find(point.id, ["*.html"])) {
      const component = point.appendChild(document.createElement("x-component"));
      component.setAttribute("path", path);
      await importComponent(path, component);
    }
  };
  await Promise.all([...root.querySelectorAll("x-extension")].map(fill));
}
