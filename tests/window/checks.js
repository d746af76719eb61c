// What must not happen to text.

import { intersect } from "./layout.js";

/** @typedef {import("./layout.js").Box} Box */

/** Rounding moves things by this many pixels. */
const SLACK = 2;

/** A path or a key may be longer than any pane, and then has to be broken. */
const LONGEST_WORD = 40;

/**
 * @param {Box[]} boxes
 * @returns {string[]}
 */
export function faultsIn(boxes) {
  const texts = boxes.filter((box) => box.lines.length > 0);
  const broken = texts.flatMap((box) => box.brokenWords).filter((it) => it.length <= LONGEST_WORD);
  return [
    ...broken.map((word) => `"${word}" is broken mid-word`),
    ...texts.filter(isCut).map((box) => `"${box.element.text}" is cut off`),
    ...overlaps(texts),
  ];
}

/**
 * An ellipsis is no cut, and nor is an edge that the user can scroll past.
 * @param {Box} box
 */
function isCut(box) {
  const scrollsAcross = isInside(box, "source__lines") || isInside(box, "unity-text-field");
  const scrollsDown = isInside(box, "unity-scroll-view") || isInside(box, "unity-text-field");
  return box.lines.some((line) => {
    const [inBox, inView] = [intersect(line, box.rect), intersect(line, box.clip)];
    const isNarrowed = Math.min(inBox.width, inView.width) < line.width - SLACK;
    const height = scrollsDown ? inBox.height : Math.min(inBox.height, inView.height);
    return (isNarrowed && !scrollsAcross) || height < line.height - SLACK;
  });
}

/**
 * @param {Box | null} box
 * @param {string} className
 * @returns {boolean}
 */
function isInside(box, className) {
  return (
    box !== null && (box.element.classes.includes(className) || isInside(box.parent, className))
  );
}

/** @param {Box[]} texts */
function overlaps(texts) {
  const lines = texts.flatMap((box) =>
    box.lines.map((line) => ({ text: line.text, rect: intersect(line, box.clip) })),
  );
  return lines.flatMap((a, i) =>
    lines
      .slice(i + 1)
      .filter((b) => {
        const shared = intersect(a.rect, b.rect);
        return shared.width > SLACK && shared.height > SLACK;
      })
      .map((b) => `"${a.text}" overlaps "${b.text}"`),
  );
}
