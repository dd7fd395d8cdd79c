// What is painted over a sheet: rings round findings and doubts, and the numbers of steps.

import type { Step } from './data.ts';
import { distance, gapTo, type Point } from './geometry.ts';
import type { Pen } from './palette.ts';
import type { Viewport } from './viewport.ts';

export function circle(pen: Pen, [x, y]: Point, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

export function paintRing(pen: Pen, viewport: Viewport, at: Point, kind: string, isChosen: boolean): void {
  const { palette, emphasis } = viewport;
  const width = isChosen ? 4.5 : kind === 'warning' ? 1.5 : 2.5;
  circle(pen, viewport.onScreen(at), 4 + 10 * emphasis + (isChosen ? 6 : 0));
  pen.strokeStyle = palette.colour('paper');
  pen.lineWidth = width + 2.5;
  pen.stroke();
  pen.strokeStyle = palette.colour(kind === 'error' || kind === 'accent' ? kind : 'warning');
  pen.lineWidth = width;
  pen.setLineDash(kind === 'doubt' ? [4, 7] : []);
  pen.stroke();
  pen.setLineDash([]);
}

const NUDGES: Point[] = [[0, 0], [17, 0], [0, -17], [17, -17], [34, 0]];

/** A number that finds no room near its place waits for a closer look. The chosen one is on top. */
export function paintStepNumbers(pen: Pen, viewport: Viewport, steps: [number, Step][], chosen: number | undefined): void {
  const { palette, emphasis } = viewport;
  pen.save();
  pen.font = 'bold 10px system-ui, sans-serif';
  pen.textAlign = 'center';
  pen.lineWidth = 1;
  const taken: Point[] = [];
  for (const [index, { at: [at] }] of steps.toSorted((a, b) => Number(a[0] === chosen) - Number(b[0] === chosen))) {
    if (!at) continue;
    const isChosen = index === chosen;
    const [left, top] = viewport.onScreen(at);
    if (gapTo(viewport.screen, [left, top]) > 0) continue;
    const room = NUDGES.map(([dx, dy]): Point => [left + 5 + 6 * emphasis + dx, top - 5 - 6 * emphasis + dy])
      .find((point) => isChosen || taken.every((other) => distance(other, point) > 16));
    if (!room) continue;
    taken.push(room);
    circle(pen, room, (isChosen ? 11 : 8.5) + (index >= 99 ? 2.5 : 0));
    pen.fillStyle = palette.colour(isChosen ? 'ink' : 'paper');
    pen.strokeStyle = palette.colour('ink');
    pen.fill();
    pen.stroke();
    pen.fillStyle = palette.colour(isChosen ? 'paper' : 'ink');
    pen.fillText(String(index + 1), room[0], room[1] + 3.5);
  }
  pen.restore();
}
