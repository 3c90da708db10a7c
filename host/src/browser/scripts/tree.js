/* exported ancestors, innerRoots, textNodes */
// The page as it is drawn: through slots, open shadow roots and frames of the same origin.

/**
 * The element and all that it is drawn inside, up to the root of its own document.
 * @param {any} element
 * @returns {Element[]}
 */
function ancestors(element) {
  return element ? [element, ...ancestors(element.assignedSlot ?? element.parentElement ?? element.parentNode?.host)] : [];
}

/**
 * The shadow roots and the bodies of frames in `scope`, which `querySelectorAll` does not enter.
 * @param {Element} scope
 * @returns {Element[]}
 */
function innerRoots(scope) {
  const roots = [scope, ...scope.querySelectorAll("*")].flatMap((/** @type {any} */ it) => it.shadowRoot ?? it.contentDocument?.body ?? []);
  return roots.flatMap((root) => [root, ...innerRoots(root)]);
}

/**
 * @param {any} node
 * @returns {Text[]}
 */
function textNodes(node) {
  if (node.nodeType === Node.TEXT_NODE) return [node];
  const assigned = node.assignedNodes?.() ?? [];
  return [...(assigned.length > 0 ? assigned : (node.shadowRoot ?? node).childNodes)].flatMap(textNodes);
}
