// From a point of a drawing back to a position in the level's own terms.

import type { Level, Pane } from './data.ts';
import { distance, gapTo, least, UNIT, type Point } from './geometry.ts';

export interface Position {
  numbers: number[];
  map: number | undefined;
  /** Where exactly that is drawn. */
  at: Point;
}

function placeIn({ origin, axes, staggers }: Pane, [a, b]: Point): Point {
  const along = (axis: 0 | 1): number => origin[axis] + a * axes[0][axis] + b * axes[1][axis]
    + Math.abs(a % 2) * staggers[0][axis] + Math.abs(b % 2) * staggers[1][axis];
  return [along(0), along(1)];
}

function coordinatesIn({ origin, axes: [u, v] }: Pane, point: Point): Point {
  const [x, y] = [point[0] - origin[0], point[1] - origin[1]];
  const area = u[0] * v[1] - u[1] * v[0];
  return [(x * v[1] - y * v[0]) / area, (y * u[0] - x * u[1]) / area];
}

/** Undefined for a point that is off the level. */
export function positionAt(level: Level, point: Point): Position | undefined {
  const map = level.mapAt(point);
  const { anchors, panes } = level.part(level.sheetOf(map).drawing);
  if (level.details.dimensions === 3) {
    const anchor = anchors[least(anchors, ([x, y]) => distance([x, y], point))];
    if (!anchor || distance([anchor[0], anchor[1]], point) > 4 * UNIT) return undefined;
    return { numbers: anchor.slice(2), map, at: [anchor[0], anchor[1]] };
  }
  const pane = panes.find(({ index }) => index === (map ?? 0));
  if (!pane || gapTo(pane.box, point) > 0) return undefined;
  const rough = coordinatesIn(pane, point);
  if (map === undefined) {
    const digits = Math.hypot(...pane.axes[0]) > UNIT / 8 ? 2 : 0;
    return { numbers: rough.map((number) => Number(number.toFixed(digits)) + 0), map, at: point };
  }
  const cells = [-1, 0, 1].flatMap((dx) =>
    [-1, 0, 1].map((dy): Point => [Math.round(rough[0]) + dx, Math.round(rough[1]) + dy]));
  const cell = cells[least(cells, (each) => distance(placeIn(pane, each), point))] ?? rough;
  return { numbers: [...cell], map, at: placeIn(pane, cell) };
}

export const whereIs = (level: Level, { numbers, map }: Position): string =>
  level.where({ position: `(${numbers.join(', ')})`, ...(map === undefined ? {} : { map }) });
