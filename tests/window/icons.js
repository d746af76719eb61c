// Sketches that stand for Unity's built-in icons, which are not ours to ship. Each is 16 units wide.

import { Path2D } from "@napi-rs/canvas";

/**
 * A colour, or null for the skin's own; a path; and the width of its stroke, or 0 to fill it.
 * @typedef {[string | null, string, number]} Shape
 */

const DISC = "M8 1.5a6.5 6.5 0 1 0 .01 0z";
const BANG = "M8 4.5v4.3M8 11.2v.1";
const PAGE = "M3 1.5h7l3 3v10H3z";
const CUBE = "M8 1.5l6 3v7l-6 3-6-3v-7z";
const CUBE_EDGES = "M2.3 4.6L8 7.5l5.7-2.9M8 7.5v6.8";

/** @type {Record<string, Shape[]>} */
const ICONS = {
  "console.erroricon.sml": [
    ["#ff534a", "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3z", 0],
    ["#2b2b2b", BANG, 1.8],
  ],
  "console.warnicon.sml": [
    ["#f4b400", "M8 1.3l7.2 13H.8z", 0],
    ["#2b2b2b", "M8 6v3.5M8 12v.1", 1.8],
  ],
  "console.infoicon.sml": [
    ["#f0f0f0", DISC, 0],
    ["#777777", DISC, 0.8],
    ["#555555", BANG, 1.8],
  ],
  TestPassed: [["#3cb043", "M3 8.5l3.5 3.5L13 4.5", 2.2]],
  TestFailed: [["#e5443c", "M8 2.5a5.5 5.5 0 1 0 .01 0zM4.2 11.8l7.6-7.6", 2]],
  TestIgnored: [[null, "M8 2.5a5.5 5.5 0 1 0 .01 0zM5.5 8h5", 1.4]],
  "cs Script Icon": [
    ["#f0f0f0", PAGE, 0],
    ["#2e7d32", "M7 5.5l-1 6.5M10 5.5l-1 6.5M5 7.6h6M4.8 10h6", 1],
  ],
  "DefaultAsset Icon": [[null, PAGE, 0]],
  "Prefab Icon": [
    ["#5fb4f0", CUBE, 0],
    ["#2b5f87", CUBE_EDGES, 1],
  ],
  "GameObject Icon": [[null, CUBE + CUBE_EDGES, 1.1]],
  "ScriptableObject Icon": [["#5fb4f0", CUBE + CUBE_EDGES, 1.1]],
  "SceneAsset Icon": [[null, `${CUBE}M8 8V2M8 8l5.5 3.3M8 8l-5.5 3.3`, 1.5]],
  Refresh: [[null, "M12.8 9.5A5 5 0 1 1 12 5M12.8 2v3.5H9.3", 1.5]],
  PlayButton: [[null, "M4.5 3l9 5-9 5z", 0]],
  FilterByType: [[null, "M8 2l3 5H5zM2.5 9h4.5v4.5H2.5zM11.5 8.8a2.4 2.4 0 1 0 .01 0z", 0]],
  _Menu: [[null, "M8 3.5v.1M8 8v.1M8 12.5v.1", 2.2]],
  "icon dropdown": [[null, "M3 5.5h10l-5 6z", 0]],
  folded: [[null, "M5 3l7.5 5L5 13z", 0]],
  unfolded: [[null, "M3 4.5h10L8 12z", 0]],
  tick: [[null, "M3.5 8.5l3 3 6-7", 2]],
  search: [[null, "M6.5 2.5a4 4 0 1 0 .01 0zM9.5 9.5l4 4", 1.6]],
};

/**
 * @param {import("@napi-rs/canvas").SKRSContext2D} context
 * @param {string} name
 * @param {import("./layout.js").Rect} rect
 * @param {string} skinColour
 */
export function drawIcon(context, name, { x, y, width, height }, skinColour) {
  if (!ICONS[name]) throw new Error(`there is no sketch of the icon "${name}"`);
  const size = Math.min(width, height);
  context.save();
  context.translate(x + (width - size) / 2, y + (height - size) / 2);
  context.scale(size / 16, size / 16);
  context.lineCap = "round";
  context.lineJoin = "round";
  for (const [colour, path, stroke] of ICONS[name]) {
    context.fillStyle = colour ?? skinColour;
    context.strokeStyle = colour ?? skinColour;
    context.lineWidth = stroke;
    if (stroke > 0) context.stroke(new Path2D(path));
    else context.fill(new Path2D(path));
  }
  context.restore();
}
