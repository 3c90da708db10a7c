/* exported fieldTitle */

/**
 * A0's settings pages title a field with a `.field-title`, which is no `<label>`. Where several
 * controls share a title, as a slider and its number do, it names the first.
 * @param {Element} element
 * @param {(element: Element) => boolean} isControl
 */
function fieldTitle(element, isControl) {
  const field = element.closest(".field-control")?.parentElement ?? element.closest(".field");
  const first = [...(field?.querySelectorAll("*") ?? [])].find(isControl);
  return first === element ? (field?.querySelector(".field-title")?.textContent ?? null) : null;
}
