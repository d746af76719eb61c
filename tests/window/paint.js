// Boxes as a picture.

import { createCanvas } from "@napi-rs/canvas";
import { drawIcon } from "./icons.js";
import { fontOf } from "./text.js";

/** @typedef {import("./layout.js").Box} Box */
/** @typedef {import("@napi-rs/canvas").SKRSContext2D} Context */

const SCALE = 1.5;

/**
 * A PNG.
 * @param {Box[]} boxes The window's own is the first.
 */
export function paint(boxes) {
  const canvas = createCanvas(boxes[0].rect.width * SCALE, boxes[0].rect.height * SCALE);
  const context = canvas.getContext("2d");
  context.scale(SCALE, SCALE);
  for (const box of boxes.filter(({ clip }) => clip.width > 0 && clip.height > 0)) {
    context.save();
    context.beginPath();
    context.rect(box.clip.x, box.clip.y, box.clip.width, box.clip.height);
    context.clip();
    context.globalAlpha = opacityOf(box);
    paintFrame(context, box);
    const icon = /resource\("(.*)"\)/.exec(box.style["background-image"] ?? "")?.[1];
    if (icon) drawIcon(context, icon, box.rect, box.style["--unity-icon"]);
    context.font = fontOf(box.style);
    context.fillStyle = box.style.color;
    for (const line of box.lines) context.fillText(line.text, line.x, line.y + line.height * 0.78);
    context.restore();
  }
  return canvas.toBuffer("image/png");
}

/**
 * @param {Box | null} box
 * @returns {number}
 */
function opacityOf(box) {
  return box ? Number(box.style.opacity ?? 1) * opacityOf(box.parent) : 1;
}

/**
 * @param {Context} context
 * @param {Box} box
 */
function paintFrame(context, { style, rect: { x, y, width, height } }) {
  const size = (/** @type {string} */ name) => Number.parseFloat(style[name] ?? "0");
  context.save();
  context.beginPath();
  context.roundRect(x, y, width, height, size("border-radius"));
  context.fillStyle = style["background-color"] ?? "transparent";
  context.fill();
  context.clip();
  for (const side of ["top", "right", "bottom", "left"]) {
    const thickness = size(`border-${side}-width`);
    const [w, h] = side === "top" || side === "bottom" ? [width, thickness] : [thickness, height];
    context.fillStyle = style[`border-${side}-color`] ?? "transparent";
    context.fillRect(
      side === "right" ? x + width - w : x,
      side === "bottom" ? y + height - h : y,
      w,
      h,
    );
  }
  context.restore();
}
