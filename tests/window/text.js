// Measuring and wrapping text, in the Editor's two fonts.

import { createRequire } from "node:module";
import { createCanvas, GlobalFonts } from "@napi-rs/canvas";

/** @typedef {import("./style.js").Style} Style */

const { resolve } = createRequire(import.meta.url);
for (const [family, file] of [
  ["Inter normal", "inter/files/inter-latin-400-normal"],
  ["Inter bold", "inter/files/inter-latin-700-normal"],
  ["Inter italic", "inter/files/inter-latin-400-italic"],
  ["Roboto Mono", "roboto-mono/files/roboto-mono-latin-400-normal"],
]) {
  GlobalFonts.registerFromPath(resolve(`@fontsource/${file}.woff2`), family);
}

const context = createCanvas(1, 1).getContext("2d");

/** @type {Map<string, number>} */
const widths = new Map();

/** @param {Style} style */
export function fontOf(style) {
  const face = style["-unity-font-style"] ?? "normal";
  return `${style["font-size"]} "${style["-unity-font"] ?? `Inter ${face}`}"`;
}

/** @param {Style} style */
export function lineHeight(style) {
  return Math.ceil(Number.parseFloat(style["font-size"]) * (style["-unity-font"] ? 1.32 : 1.21));
}

/**
 * @param {string} text
 * @param {Style} style
 */
export function widthOf(text, style) {
  const key = `${fontOf(style)} ${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    context.font = fontOf(style);
    width = context.measureText(text).width;
    widths.set(key, width);
  }
  return width;
}

/**
 * The lines of a text in a box. As in Unity, a word that is wider than the box is broken anywhere.
 * @param {string} text
 * @param {Style} style
 * @param {number} room
 * @returns {{ lines: string[], brokenWords: string[] }}
 */
export function wrap(text, style, room) {
  if (style["white-space"] !== "normal") return { lines: text.split("\n"), brokenWords: [] };
  const fits = (/** @type {string} */ line) => widthOf(line.trimEnd(), style) <= room + 1;
  const lines = [];
  const brokenWords = [];
  for (const paragraph of text.split("\n")) {
    let line = "";
    for (const word of paragraph.split(/(?<=[ -])/)) {
      if (!fits(word)) brokenWords.push(word.trim());
      for (const piece of fits(word) ? [word] : [...word]) {
        if (line !== "" && !fits(line + piece)) {
          lines.push(line.trimEnd());
          line = "";
        }
        line += piece;
      }
    }
    lines.push(line);
  }
  return { lines, brokenWords };
}

/**
 * @param {string} line
 * @param {Style} style
 * @param {number} room
 */
export function elide(line, style, room) {
  if (style["text-overflow"] !== "ellipsis" || widthOf(line, style) <= room + 1) return line;
  const isAtStart = style["-unity-text-overflow-position"] === "start";
  for (let kept = Math.min(line.length, Math.floor(room / 2)); kept > 0; kept--) {
    const shorter = isAtStart ? `…${line.slice(-kept)}` : `${line.slice(0, kept)}…`;
    if (widthOf(shorter, style) <= room) return shorter;
  }
  return "";
}
