// What the player plays: a body's frames or, where none were walked, the steps one after another.

import type { Play, Step } from './data.ts';
import { clamp, distance, gapTo, UNIT, type Box, type Point } from './geometry.ts';
import { circle } from './markers.ts';
import type { Pen } from './palette.ts';
import type { Viewport } from './viewport.ts';

export interface Track {
  readonly last: number;
  /** Frames a second. */
  readonly rate: number;
  /** Where the body is, in each view. */
  bodyAt(time: number): Point[];
  /** The last step that has been taken, if its frames are tied to steps. */
  stepAt(frame: number): number | undefined;
  frameOf(step: number): number | undefined;
  captionAt(frame: number): string;
  paint(pen: Pen, viewport: Viewport, time: number, within: Box): void;
}

const captionOf = (steps: Step[], index: number): string => `${index + 1}. ${steps[index]?.text ?? ''}`;

export class Tour implements Track {
  readonly rate = 0.8;
  readonly last: number;

  constructor(private readonly steps: Step[]) {
    this.last = steps.length;
  }

  bodyAt(time: number): Point[] {
    return this.steps[Math.floor(time) - 1]?.at ?? [];
  }

  stepAt(frame: number): number | undefined {
    return frame > 0 ? frame - 1 : undefined;
  }

  frameOf(step: number): number {
    return step + 1;
  }

  captionAt(frame: number): string {
    return frame > 0 ? captionOf(this.steps, frame - 1) : '';
  }

  paint(): void {
    // The number of the chosen step shows where it is.
  }
}

function pointsOf(moves: number[]): Point[] {
  const points: Point[] = [];
  for (let i = 0, x = 0, y = 0; i < moves.length; i += 2) {
    x += moves[i] ?? 0;
    y += moves[i + 1] ?? 0;
    points.push([x, y]);
  }
  return points;
}

export class Walk implements Track {
  readonly last: number;
  readonly rate: number;
  private readonly trails: Point[][];
  private readonly landings: Set<number>;

  /** `steps` are those that `play.steps` gives the frames of. */
  constructor(private readonly play: Play, private readonly steps: Step[] = []) {
    this.trails = play.trails.map(pointsOf);
    this.landings = new Set(play.landings);
    const [points = []] = this.trails;
    this.last = points.length - 1;
    const walked = points.reduce((sum, point, frame) =>
      sum + (this.landings.has(frame) ? 0 : distance(point, points[frame - 1] ?? point)), 0);
    // Frames are of no fixed length, so the pace is what makes the body cover 8 units a second.
    this.rate = clamp(8 * UNIT * this.last / Math.max(walked, 1), 4, 240);
  }

  bodyAt(time: number): Point[] {
    const frame = Math.floor(time);
    const part = this.landings.has(frame + 1) ? 0 : time - frame;
    return this.trails.map((points) => {
      const from = points[frame] ?? [0, 0];
      const to = points[frame + 1] ?? from;
      return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part];
    });
  }

  stepAt(frame: number): number | undefined {
    const step = this.play.steps?.findLastIndex((at) => at <= frame) ?? -1;
    return step < 0 ? undefined : step;
  }

  frameOf(step: number): number | undefined {
    return this.play.steps?.[step];
  }

  captionAt(frame: number): string {
    if (!this.play.steps) return this.play.decisions.findLast(([at]) => at <= frame)?.[1] ?? '';
    const step = this.stepAt(frame);
    const words = step === undefined ? `Next: ${captionOf(this.steps, 0)}` : captionOf(this.steps, step);
    return frame < this.last ? words : `${words}. From here the level cannot be finished.`;
  }

  paint(pen: Pen, viewport: Viewport, time: number, within: Box): void {
    const colour = viewport.palette.colour('trail');
    this.bodyAt(time).forEach((body, view) => {
      pen.beginPath();
      let drawn: Point | undefined;
      for (const [frame, point] of [...this.trails[view]?.slice(0, time + 1) ?? [], body].entries()) {
        const isHere = gapTo(within, point) <= 3 * UNIT;
        const at = viewport.onScreen(point);
        if (!isHere || !drawn || (this.landings.has(frame) && point !== body)) pen.moveTo(...at);
        // Points within two pixels of the last add nothing but time.
        else if (distance(at, drawn) >= 2) pen.lineTo(...at);
        else continue;
        drawn = isHere ? at : undefined;
      }
      pen.strokeStyle = pen.fillStyle = colour;
      pen.lineWidth = Math.max(1.6 * viewport.emphasis, 1);
      pen.stroke();
      if (!drawn) return;
      circle(pen, viewport.onScreen(body), Math.max(4.5 * viewport.emphasis, 5));
      pen.fill();
      pen.strokeStyle = viewport.palette.colour('paper');
      pen.lineWidth = 2;
      pen.stroke();
    });
  }
}
