// USS: which declarations hold for an element.

import { readFileSync } from "node:fs";
import postcss from "postcss";

/**
 * @typedef {object} Element
 * @property {string[]} classes Pseudo-classes too, with their colon.
 * @property {string} style Inline declarations.
 * @property {string | null} text
 * @property {number} scrolled How far up a scroll view has moved it.
 * @property {Element[]} children
 */

/** @typedef {Record<string, string>} Style */

/**
 * @typedef {object} Rule
 * @property {string[][]} selector The classes of each element on the way to the one that it styles.
 * @property {[string, string][]} declarations
 */

const SIDES = ["top", "right", "bottom", "left"];
const INHERITED = /^(--|color$|font-size$|white-space$|-unity-(font-style|font|text-align)$)/;

// What USS has and this drawing follows. Unity would pass over any other property with a warning.
const KNOWN = new RegExp(
  `^(--.*|${[
    "(margin|padding)-(top|right|bottom|left)",
    "border-(top|right|bottom|left)-(width|color)",
    "(min-|max-)?(width|height)",
    "flex-(direction|wrap|grow|shrink|basis)",
    "align-items|justify-content|position|top|right|bottom|left|display|overflow",
    "color|opacity|background-(color|image)|border-radius|cursor",
    "font-size|white-space|text-overflow",
    "-unity-(font|font-style|text-align|text-overflow-position|background-scale-mode)",
  ].join("|")})$`,
);

/**
 * The rules in the order that they apply. A later sheet wins over an earlier one, as the package's
 * does over Unity's own.
 * @param {(string | URL)[]} paths
 * @returns {Rule[]}
 */
export function readSheets(paths) {
  return paths.flatMap((path) => {
    /** @type {Rule[]} */
    const rules = [];
    postcss.parse(readFileSync(path, "utf8")).walkRules((rule) => {
      const declarations = declarationsIn(rule);
      for (const selector of rule.selectors)
        rules.push({ selector: parse(selector), declarations });
    });
    return rules.sort((a, b) => a.selector.flat().length - b.selector.flat().length);
  });
}

/**
 * Elements that are alike, in parents that are alike, share one style.
 * @type {WeakMap<Style, Map<string, Style>>}
 */
const stylesByParent = new WeakMap();

/**
 * @param {Element[]} path From the root to the element.
 * @param {Rule[]} rules
 * @param {Style} parent
 * @returns {Style}
 */
export function styleOf(path, rules, parent) {
  const { classes, style: inline } = path[path.length - 1];
  const key = `${classes} ${inline}`;
  const styles = stylesByParent.get(parent) ?? new Map();
  if (!styles.has(key)) styles.set(key, cascade(path, rules, parent));
  stylesByParent.set(parent, styles);
  return styles.get(key);
}

/** @type {typeof styleOf} */
function cascade(path, rules, parent) {
  const inherited = Object.entries(parent).filter(([name]) => INHERITED.test(name));
  const matched = rules.filter((rule) => matches(rule.selector, path));
  const inline = declarationsIn(postcss.parse(path[path.length - 1].style));
  const style = Object.fromEntries([
    ...inherited,
    ...matched.flatMap((rule) => rule.declarations),
    ...inline,
  ]);
  for (const [name, value] of Object.entries(style)) {
    const variable = /^var\((.*)\)$/.exec(value)?.[1];
    if (variable && !style[variable]) throw new Error(`${variable} is not defined`);
    if (variable) style[name] = style[variable];
  }
  return style;
}

/** @param {string} selector */
function parse(selector) {
  return selector.split(/\s+/).map((step) => {
    if (!/^([.:][\w-]+)+$/.test(step)) throw new Error(`only classes are followed: ${selector}`);
    return step.split(/(?=[.:])/).map((name) => name.replace(".", ""));
  });
}

/**
 * @param {string[][]} selector
 * @param {Element[]} path
 */
function matches(selector, path) {
  /** @type {(step: number, depth: number) => boolean} */
  const fits = (step, depth) => selector[step].every((name) => path[depth].classes.includes(name));
  let step = selector.length - 1;
  if (!fits(step--, path.length - 1)) return false;
  for (let depth = path.length - 2; depth >= 0 && step >= 0; depth--) {
    if (fits(step, depth)) step--;
  }
  return step < 0;
}

/** @param {import("postcss").Container} block */
function declarationsIn(block) {
  /** @type {[string, string][]} */
  const declarations = [];
  block.walkDecls(({ prop, value }) => {
    declarations.push(...longhands(prop, value));
  });
  const unknown = declarations.find(([name]) => !KNOWN.test(name));
  if (unknown) throw new Error(`unknown property ${unknown[0]}`);
  return declarations;
}

/**
 * @param {string} name
 * @param {string} value
 * @returns {[string, string][]}
 */
function longhands(name, value) {
  const shorthand = /^(?:(margin|padding)|(border)(-width|-color))$/.exec(name);
  if (!shorthand) return [[name, value]];
  const [top, right = top, bottom = top, left = right] = postcss.list.space(value);
  const [prefix, suffix] = [shorthand[1] ?? shorthand[2], shorthand[3] ?? ""];
  return [top, right, bottom, left].map((each, i) => [`${prefix}-${SIDES[i]}${suffix}`, each]);
}
