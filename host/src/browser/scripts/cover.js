/* exported cover */

/**
 * Covers secrets wherever a page shows them, so that no picture does. It changes no element, so
 * steps find the page as it is.
 * @param {string[]} secrets
 */
function cover(secrets) {
  const covered = new Highlight();
  /** @type {Map<Element, Animation>} */
  const blurred = new Map();

  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::highlight(a0kit-secret) { color: gray; background-color: gray }");
  document.adoptedStyleSheets.push(sheet);
  CSS.highlights.set("a0kit-secret", covered);

  function coverText() {
    covered.clear();
    const whole = document.body?.textContent ?? "";
    const present = secrets.filter((secret) => whole.includes(secret));
    const nodes = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
    while (present.length > 0 && nodes.nextNode()) {
      const node = nodes.currentNode;
      const text = node.nodeValue ?? "";
      for (const secret of present) {
        for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
          const range = { startContainer: node, startOffset: at, endContainer: node, endOffset: at + secret.length };
          covered.add(new StaticRange(range));
        }
      }
    }
  }

  function coverFields() {
    for (const field of [...document.querySelectorAll("input"), ...document.querySelectorAll("textarea")]) {
      if (!secrets.some((secret) => field.value.includes(secret))) {
        blurred.get(field)?.cancel();
        blurred.delete(field);
      } else if (!blurred.has(field)) {
        blurred.set(field, field.animate({ filter: "blur(8px)" }, { fill: "forwards" }));
      }
    }
  }

  let frame = 0;
  function coverBeforePaint() {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      coverText();
      coverFields();
    });
  }

  new MutationObserver(coverBeforePaint).observe(document, { subtree: true, childList: true, characterData: true });
  addEventListener("input", coverBeforePaint, true);
  // Nothing tells of a value that a script sets.
  setInterval(coverFields, 50);
}
