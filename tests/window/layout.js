// Boxes for elements, from Yoga, which is also UI Toolkit's layout engine.

import Yoga, {
  Align,
  Display,
  Edge,
  Errata,
  FlexDirection,
  Justify,
  MeasureMode,
  Overflow,
  PositionType,
  Wrap,
} from "yoga-layout";
import { styleOf } from "./style.js";
import { elide, lineHeight, widthOf, wrap } from "./text.js";

/** @typedef {import("./style.js").Element} Element */
/** @typedef {import("./style.js").Style} Style */
/** @typedef {import("yoga-layout").Node} Node */
/** @typedef {{ x: number, y: number, width: number, height: number }} Rect */

/**
 * @typedef {object} Box
 * @property {Element} element
 * @property {Style} style
 * @property {Box | null} parent
 * @property {Rect} local Relative to its parent.
 * @property {Rect} rect In the window.
 * @property {Rect} content Without its padding and border.
 * @property {Rect} clip What the elements around it let through.
 * @property {(Rect & { text: string })[]} lines
 * @property {string[]} brokenWords
 */

/** @typedef {{ element: Element, style: Style, node: Node, children: Styled[] }} Styled */

const EDGES = { top: Edge.Top, right: Edge.Right, bottom: Edge.Bottom, left: Edge.Left };

/** @type {Record<string, Align>} */
const ALIGN = { "flex-start": Align.FlexStart, center: Align.Center, stretch: Align.Stretch };

/** @type {Style} */
const NO_STYLE = {};

const config = Yoga.Config.create();
// Unity's Yoga is an early one, whose mistakes these keep.
config.setErrata(Errata.All);

/**
 * Each element's box, a parent before its children.
 * @param {Element} root
 * @param {import("./style.js").Rule[]} rules
 * @param {number} width
 * @param {number} height
 */
export function layOut(root, rules, width, height) {
  /** @type {(path: Element[], parent: Style) => Styled} */
  const build = (path, parent) => {
    const element = path[path.length - 1];
    const style = styleOf(path, rules, parent);
    const node = nodeFor(style);
    const children = element.children.map((child) => build([...path, child], style));
    for (const [i, child] of children.entries()) node.insertChild(child.node, i);
    if (element.text !== null && children.length === 0) measure(node, element.text, style);
    return { element, style, node, children };
  };
  const tree = build([root], NO_STYLE);
  tree.node.calculateLayout(width, height);
  const boxes = boxesOf(tree, null, { x: 0, y: 0, width, height });
  tree.node.freeRecursive();
  return boxes;
}

/**
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function intersect(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

/** @param {Style} style */
function nodeFor(style) {
  const node = Yoga.Node.create(config);
  /** @type {(name: string) => number | `${number}%` | undefined} */
  const length = (name) => {
    const number = Number.parseFloat(style[name]);
    if (Number.isNaN(number)) return undefined;
    return style[name].endsWith("%") ? `${number}%` : number;
  };
  node.setFlexDirection(
    style["flex-direction"] === "row" ? FlexDirection.Row : FlexDirection.Column,
  );
  node.setFlexWrap(style["flex-wrap"] === "wrap" ? Wrap.Wrap : Wrap.NoWrap);
  node.setFlexGrow(Number(style["flex-grow"] ?? 0));
  node.setFlexShrink(Number(style["flex-shrink"] ?? 1));
  node.setFlexBasis(length("flex-basis") ?? "auto");
  node.setAlignItems(ALIGN[style["align-items"] ?? "stretch"]);
  node.setJustifyContent(
    style["justify-content"] === "center" ? Justify.Center : Justify.FlexStart,
  );
  node.setPositionType(style.position ? PositionType.Absolute : PositionType.Relative);
  node.setDisplay(style.display === "none" ? Display.None : Display.Flex);
  node.setOverflow(style.overflow === "hidden" ? Overflow.Hidden : Overflow.Visible);
  node.setWidth(length("width") ?? "auto");
  node.setHeight(length("height") ?? "auto");
  node.setMinWidth(length("min-width"));
  node.setMinHeight(length("min-height"));
  node.setMaxWidth(length("max-width"));
  node.setMaxHeight(length("max-height"));
  for (const [side, edge] of Object.entries(EDGES)) {
    node.setMargin(edge, length(`margin-${side}`));
    node.setPadding(edge, length(`padding-${side}`));
    node.setPosition(edge, length(side));
    node.setBorder(edge, Number.parseFloat(style[`border-${side}-width`] ?? "0"));
  }
  return node;
}

/**
 * @param {Node} node
 * @param {string} text
 * @param {Style} style
 */
function measure(node, text, style) {
  node.setMeasureFunc((room, mode) => {
    if (text === "") return { width: 0, height: 0 };
    const limit = mode === MeasureMode.Undefined ? Number.POSITIVE_INFINITY : room;
    const { lines } = wrap(text, style, limit);
    const width = Math.max(...lines.map((line) => widthOf(line, style)));
    return { width: Math.min(Math.ceil(width), limit), height: lines.length * lineHeight(style) };
  });
}

/**
 * @param {Styled} styled
 * @param {Box | null} parent
 * @param {Rect} clip
 * @returns {Box[]}
 */
function boxesOf({ element, style, node, children }, parent, clip) {
  const { left, top, width, height } = node.getComputedLayout();
  const local = { x: left, y: top, width: width || 0, height: height || 0 };
  const [x, y] = [(parent?.rect.x ?? 0) + left, (parent?.rect.y ?? 0) + top - element.scrolled];
  const rect = { ...local, x, y };
  const inset = (/** @type {Edge} */ edge) =>
    node.getComputedPadding(edge) + node.getComputedBorder(edge);
  const content = {
    x: x + inset(Edge.Left),
    y: y + inset(Edge.Top),
    width: rect.width - inset(Edge.Left) - inset(Edge.Right),
    height: rect.height - inset(Edge.Top) - inset(Edge.Bottom),
  };
  const isClipped = style.overflow === "hidden" || style.display === "none";
  const inner = isClipped ? intersect(clip, rect) : clip;
  const text = textIn(inner.width > 0 ? element.text : null, style, content);
  const box = { element, style, parent, local, rect, content, clip: inner, ...text };
  return [box, ...children.flatMap((child) => boxesOf(child, box, inner))];
}

/**
 * @param {string | null} text
 * @param {Style} style
 * @param {Rect} content
 */
function textIn(text, style, content) {
  if (!text) return { lines: [], brokenWords: [] };
  const { lines, brokenWords } = wrap(text, style, content.width);
  const [down, across] = (style["-unity-text-align"] ?? "upper-left").split("-");
  const share = (/** @type {string} */ word) =>
    ({ middle: 0.5, center: 0.5, right: 1, lower: 1 })[word] ?? 0;
  const height = lineHeight(style);
  const top = content.y + share(down) * (content.height - lines.length * height);
  const placed = lines.map((line, i) => {
    const shown = elide(line, style, content.width);
    const width = widthOf(shown, style);
    const x = content.x + share(across) * (content.width - width);
    return { text: shown, x, y: top + i * height, width, height };
  });
  return { lines: placed, brokenWords };
}
