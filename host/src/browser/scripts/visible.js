/* exported canSee, canRead */
// Whether a person could see something, after scrolling to it if need be.

/** In pixels. Nothing smaller can be read, and a blur of this radius makes text unreadable. */
const LEAST_SIZE = 4;
/** Of 255, in one colour channel. */
const LEAST_CONTRAST = 12;

/** @type {(element: Element, name: string) => number[]} The arguments of its CSS filters of this name. */
const filters = (element, name) => [...getComputedStyle(element).filter.matchAll(RegExp(String.raw`${name}\(([\d.]+)`, "g"))].map((it) => Number(it[1]));

/** @param {Element} element */
function opacityOf(element) {
  const factors = ancestors(element).flatMap((it) => [Number(getComputedStyle(it).opacity), ...filters(it, "opacity")]);
  return factors.reduce((a, b) => a * b, 1);
}

/** @param {Element} element Whether it may paint more than a plain colour behind what is in it. */
function hasPicture(element) {
  const isDecorated = ["::before", "::after"].some((part) => getComputedStyle(element, part).position === "absolute");
  return isDecorated || element.matches("img, canvas, video, iframe, svg *") || getComputedStyle(element).backgroundImage !== "none";
}

/** @param {Element} element The colours in which its text may be painted. */
function inksOf(element) {
  const style = getComputedStyle(element);
  const isOutlined = style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0;
  if (isOutlined || ancestors(element).some((it) => getComputedStyle(it).backgroundClip.includes("text"))) return ["black", "white"];
  return [element.matches("svg *") ? style.fill.replace("none", "transparent") : style.webkitTextFillColor];
}

/**
 * Paints one pixel of the page with the element's ink and without, and compares the two.
 * @param {Element} element
 * @param {string[]} inks
 * @param {Element[]} above Topmost first, as is `below`.
 * @param {Element[]} below
 */
function standsOut(element, inks, above, below) {
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
  /** @type {(colour: string, opacity: number) => void} */
  const paint = (colour, opacity) => Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
  /** @type {(layer: Element) => void} */
  const paintBackground = (layer) => paint(getComputedStyle(layer).backgroundColor, opacityOf(layer));
  /** @type {(unknown: string, ink: string) => Uint8ClampedArray} `unknown` stands for any picture. */
  const pixel = (unknown, ink) => {
    paint(unknown, 1);
    for (const layer of below.toReversed()) {
      paintBackground(layer);
      if (hasPicture(layer)) paint(unknown, opacityOf(layer));
    }
    paint(ink, opacityOf(element));
    above.toReversed().forEach(paintBackground);
    return canvas.getImageData(0, 0, 1, 1).data;
  };
  return ["black", "white"].some((unknown) => {
    const blank = pixel(unknown, "transparent");
    return inks.some((ink) => pixel(unknown, ink).some((value, channel) => Math.abs(value - blank[channel]) >= LEAST_CONTRAST));
  });
}

/**
 * Calls `look` with a point scrolled into the middle of every box that a person can scroll. Unlike
 * `scrollIntoView`, that leaves `overflow: hidden` alone. Everything is then scrolled back.
 * @param {Element} element
 * @param {() => number[]} point
 * @param {() => boolean} look
 */
function whileScrolledTo(element, point, look) {
  const { documentElement: root, body, scrollingElement } = element.ownerDocument;
  const ofWindow = getComputedStyle(getComputedStyle(root).overflow === "visible" ? body : root);
  const before = ancestors(element).map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
  for (const { box } of before) {
    const isWindow = box === scrollingElement;
    const { overflowX, overflowY } = isWindow ? ofWindow : getComputedStyle(box);
    const scrolls = isWindow ? /auto|scroll|visible/ : /auto|scroll/;
    const [[x, y], corner] = [point(), isWindow ? { x: 0, y: 0 } : box.getBoundingClientRect()];
    const left = scrolls.test(overflowX) ? x - corner.x - box.clientWidth / 2 : 0;
    const top = scrolls.test(overflowY) ? y - corner.y - box.clientHeight / 2 : 0;
    box.scrollBy({ left, top, behavior: "instant" });
  }
  const isSeen = look();
  for (const { box, left, top } of before) box.scrollTo({ left, top, behavior: "instant" });
  return isSeen;
}

/** @param {Element} element The hit test passes over what is inert, and finds this in its place. */
function hitTarget(element) {
  const [chain, dialog] = [ancestors(element), element.ownerDocument.querySelector(":modal")];
  if (dialog && !chain.some((it) => it.matches(":modal"))) return chain.at(-1);
  return chain[chain.findLastIndex((it) => it.hasAttribute("inert")) + 1];
}

/** @type {(hit: Element, x: number, y: number) => boolean} A modal dialog is also hit beside its box. */
function isBackdrop(hit, x, y) {
  const { left, right, top, bottom } = hit.getBoundingClientRect();
  return hit.matches(":modal") && (x < left || x > right || y < top || y > bottom);
}

/**
 * Whether some part of `shape` shows. The browser's hit test knows about every kind of clipping.
 * @param {Element} element The one that paints it.
 * @param {Element | Range} shape
 * @param {string[]} inks
 * @returns {boolean}
 */
function shows(element, shape, inks) {
  const frame = element.ownerDocument.defaultView?.frameElement;
  const isText = shape !== element;
  const isBlurred = isText && ancestors(element).some((it) => filters(it, "blur").some((radius) => radius >= LEAST_SIZE));
  if (isBlurred || (frame && !canSee(frame))) return false;

  const target = hitTarget(element);
  /** @type {(hit: Element) => boolean} */
  const isOwn = (hit) => hit === target || (!isText && ancestors(hit).includes(element));
  const root = /** @type {Document} */ (element.getRootNode());
  /** @type {(line: number, across: number) => boolean} */
  const showsAt = (line, across) => {
    const point = () => {
      const { x, y, width, height } = shape.getClientRects()[line];
      return [x + width * across, y + height / 2];
    };
    const look = () => {
      const [x, y] = point();
      const stack = root.elementsFromPoint(x, y).filter((it) => it.contains(element) || !isBackdrop(it, x, y));
      const depth = stack.findIndex(isOwn);
      return depth >= 0 && standsOut(element, inks, stack.slice(0, depth), stack.slice(depth));
    };
    return look() || whileScrolledTo(element, point, look);
  };

  // What takes no clicks can still be seen, and can still cover something else.
  const sheet = new (/** @type {any} */ (element.ownerDocument.defaultView).CSSStyleSheet)();
  sheet.replaceSync("* { pointer-events: auto !important }");
  root.adoptedStyleSheets.push(sheet);
  try {
    const isLarge = (/** @type {DOMRect} */ { width, height }) => (isText ? height : Math.max(width, height)) >= LEAST_SIZE;
    return [...shape.getClientRects()].some((box, line) => isLarge(box) && [0.5, 0.05, 0.95].some((across) => showsAt(line, across)));
  } finally {
    root.adoptedStyleSheets.pop();
  }
}

/** @type {(element: Element) => boolean} */
function canSee(element) {
  if (getComputedStyle(element).display === "contents") return [...element.children].some(canSee);
  return shows(element, element, ["black", "white"]);
}

/**
 * Whether each piece of `text` shows at some place where the element has it.
 * @param {Element} element
 * @param {string} text
 */
function canRead(element, text) {
  if (element.matches("input, textarea")) return canSee(element);
  /** @type {(node: any) => Element} */
  const painter = (node) => node.parentElement ?? node.parentNode.host;
  const isLaidOut = (/** @type {Text} */ node) => {
    const option = painter(node).closest("option");
    if (option) return option.selected || option.getClientRects().length > 0;
    const range = new Range();
    range.selectNode(node);
    return range.getClientRects().length > 0 && getComputedStyle(painter(node)).visibility === "visible";
  };
  const nodes = textNodes(element).filter(isLaidOut);
  // A letter's lower case may be longer than the letter.
  const letters = nodes.flatMap((node) => [...node.data.matchAll(/\S/gu)].flatMap((it) => it[0].toLowerCase().split("").map((unit) => ({ node, unit, start: it.index, end: it.index + it[0].length }))));
  const [all, wanted] = [letters.map((it) => it.unit).join(""), [...text.replace(/\s/g, "")].map((it) => it.toLowerCase()).join("")];
  if (wanted === "") return canSee(element);

  /** @param {typeof letters} piece */
  const isReadable = (piece) => {
    const [{ node, start }, { end }] = [piece[0], piece[piece.length - 1]];
    const list = painter(node).closest("select");
    if (list) return canSee(list);
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return shows(painter(node), range, inksOf(painter(node)));
  };
  for (let at = all.indexOf(wanted); at >= 0; at = all.indexOf(wanted, at + 1)) {
    if ([...Map.groupBy(letters.slice(at, at + wanted.length), (it) => it.node).values()].every(isReadable)) return true;
  }
  return false;
}
