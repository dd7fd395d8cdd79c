export type Point = readonly [x: number, y: number];
export type Box = readonly [left: number, top: number, right: number, bottom: number];

/** A cell, or whatever length suits a level's symbols, in the coordinates of a drawing. */
export const UNIT = 64;

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const middleOf = (box: Box): Point => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];

/** Zero or less for a point within the box. */
export const gapTo = (box: Box, [x, y]: Point): number =>
  Math.max(box[0] - x, x - box[2], box[1] - y, y - box[3]);

/** Below zero where they overlap, and zero where they touch. */
export const gapBetween = (a: Box, b: Box): number =>
  Math.max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]);

/** The index of the item with the least measure, or -1 if there is none. */
export function least<T>(items: readonly T[], measure: (item: T) => number): number {
  let [best, lowest] = [-1, Infinity];
  items.forEach((item, index) => {
    const value = measure(item);
    if (value < lowest) [best, lowest] = [index, value];
  });
  return best;
}
