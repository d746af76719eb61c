// Reads one request a line from the C# tests, and answers each with the boxes of its elements.

import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { faultsIn } from "./checks.js";
import { layOut } from "./layout.js";
import { paint } from "./paint.js";
import { readSheets } from "./style.js";

/**
 * @typedef {object} Request
 * @property {import("./style.js").Element} root
 * @property {number} width
 * @property {number} height
 * @property {boolean} checks Whether to look for text that overlaps or is cut.
 * @property {string | null} picture Where to write a PNG.
 */

const rules = readSheets([new URL("unity.uss", import.meta.url), ...process.argv.slice(2)]);

for await (const line of createInterface({ input: process.stdin })) {
  const request = /** @type {Request} */ (JSON.parse(line));
  const boxes = layOut(request.root, rules, request.width, request.height);
  if (request.picture) writeFileSync(request.picture, paint(boxes));
  const answer = {
    boxes: boxes.map(({ local }) => [local.x, local.y, local.width, local.height]),
    faults: request.checks ? faultsIn(boxes) : [],
  };
  console.log(JSON.stringify(answer));
}
