// Paints one sheet of a level: its art, floors, lines and symbols.

import type { Drawing, Level, Mark, Sheet } from './data.ts';
import { distance, gapTo, UNIT, type Box, type Point } from './geometry.ts';
import type { Labels } from './labels.ts';
import type { Layers } from './layers.ts';
import { paintSymbol, rankOf, type Pen } from './palette.ts';
import type { Scene, Viewport } from './viewport.ts';

const FILLS = ['unsolved', 'unreached', 'reached', 'doubted', 'risky', 'trapped', 'wall'];
/** Over art, only what is amiss is tinted. */
const TINTS: Record<string, number> = { unreached: 0.5, doubted: 0.6, risky: 0.55, trapped: 0.65 };

const STROKES: Record<string, [colour: string, width: number, dashes?: number[]]> = {
  outline: ['outline', 0.8], line: ['line', 2], barrier: ['barrier', 1.5], leg: ['web', 0.5],
  severed: ['error', 1.2, [4, 3]], doubt: ['web', 1, [2, 4]], link: ['web', 1.2], node: ['web', 6],
  zone: ['warp', 1.2, [5, 4]], platform: ['barrier', 2.5], ladder: ['barrier', 1.2, [2, 2]],
  hazard: ['error', 2], water: ['accent', 1.2, [6, 2]], spring: ['warp', 2.5], arc: ['web', 0.8],
};

export const pointOf = ([x, y]: Mark): Point => [x, y];

export class SheetScene implements Scene {
  readonly box: Box;
  /** The most important last. */
  readonly marks: Mark[];
  art: HTMLCanvasElement | undefined;
  private readonly drawing: Drawing;
  private readonly paths: Map<string, Path2D>;

  constructor(private readonly level: Level, readonly sheet: Sheet, private readonly layers: Layers) {
    this.box = sheet.box;
    this.drawing = level.part(sheet.drawing);
    this.marks = this.drawing.marks.toSorted((a, b) => rankOf(a[2]) - rankOf(b[2]));
    this.paths = new Map(Object.entries({ ...this.drawing.fills, ...this.drawing.strokes })
      .map(([name, path]) => [name, new Path2D(path)]));
  }

  /** What it has, as `Layers` names them. */
  get parts(): Set<string> {
    return new Set([...this.paths.keys(), ...(this.marks.length > 0 ? ['marks'] : []), ...(this.art ? ['images'] : [])]);
  }

  get symbols(): string[] {
    return [...new Set(this.marks.map((mark) => mark[2]))].reverse();
  }

  /** `slack` is in pixels, beyond the symbol itself. */
  markAt(at: Point, viewport: Viewport, slack: number): Mark | undefined {
    if (!this.layers.shows('marks')) return undefined;
    let [nearest, reach]: [Mark | undefined, number] = [undefined, slack + 7 * viewport.emphasis];
    for (const mark of this.marks) {
      const off = distance(viewport.onScreen(pointOf(mark)), at);
      if (off <= reach) [nearest, reach] = [mark, off];
    }
    return nearest;
  }

  paint(pen: Pen, viewport: Viewport): void {
    pen.save();
    viewport.enter(pen);
    this.paintGround(pen, viewport);
    this.paintLines(pen, viewport);
    pen.restore();
    if (!this.layers.shows('marks')) return;
    this.paintArrows(pen, viewport);
    this.paintMarks(pen, viewport);
  }

  label(labels: Labels, viewport: Viewport): void {
    const { maps, sheets } = this.level.details;
    const here = maps.filter((map) => sheets[map.sheet] === this.sheet);
    for (const { name, box } of here.length > 1 ? here : []) {
      const [left, top] = viewport.onScreen([box[0], box[1]]);
      labels.put(name, [left + 3, top + 2], { widest: Math.max((box[2] - box[0]) * viewport.view.scale - 6, 70), bold: true });
    }
    for (const [x, y, text] of this.layers.shows('marks') ? this.drawing.texts : []) {
      const [left, foot] = viewport.onScreen([x, y]);
      labels.put(text, [left, foot - 11]);
    }
  }

  private paintGround(pen: Pen, { palette, view: { scale } }: Viewport): void {
    const art = this.layers.shows('images') ? this.art : undefined;
    const [left, top, right, bottom] = this.box;
    if (art) {
      pen.imageSmoothingEnabled = (right - left) * scale * devicePixelRatio < 2 * art.width;
      pen.drawImage(art, left, top, right - left, bottom - top);
    }
    for (const name of FILLS) {
      const path = this.paths.get(name);
      const isShown = this.layers.shows(name);
      if (!path || (!isShown && (art !== undefined || name === 'wall'))) continue;
      pen.globalAlpha = art ? TINTS[name] ?? 0 : 1;
      pen.strokeStyle = pen.fillStyle = palette.fill(pen, isShown ? name : 'unsolved');
      pen.fill(path);
      // A hairline hides the cracks that rounding leaves between pieces of floor.
      pen.lineWidth = 0.5 / scale;
      if (name === 'reached' && scale > 0.1) pen.stroke(path);
    }
    pen.globalAlpha = 1;
  }

  private paintLines(pen: Pen, { palette, emphasis, view: { scale } }: Viewport): void {
    for (const [name, [colour, width, dashes = []]] of Object.entries(STROKES)) {
      const path = this.paths.get(name);
      if (!path || !this.layers.shows(name)) continue;
      pen.strokeStyle = palette.colour(colour);
      pen.lineWidth = width * Math.max(emphasis, 0.5) / scale;
      pen.setLineDash(dashes.map((dash) => dash / scale));
      pen.stroke(path);
    }
  }

  private paintArrows(pen: Pen, viewport: Viewport): void {
    const size = viewport.emphasis;
    for (const [x, y, toX, toY, warps] of this.drawing.arrows) {
      const [from, to] = [viewport.onScreen([x, y]), viewport.onScreen([toX, toY])];
      pen.save();
      pen.translate(...to);
      pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
      pen.strokeStyle = pen.fillStyle = viewport.palette.colour(warps ? 'warp' : 'ink');
      pen.lineWidth = 1.4 * size;
      pen.setLineDash(warps ? [4, 5] : []);
      pen.stroke(new Path2D(`M${-distance(from, to)} 0H${-3 * size}`));
      pen.scale(size, size);
      pen.fill(new Path2D('M1 0l-7 3.5v-7z'));
      pen.restore();
    }
  }

  private paintMarks(pen: Pen, viewport: Viewport): void {
    const isFar = viewport.view.scale * UNIT < 8;
    for (const mark of this.marks) {
      const at = viewport.onScreen(pointOf(mark));
      if (gapTo(viewport.screen, at) > 20) continue;
      const size = Math.max(viewport.emphasis, isFar && ['start', 'exit', 'key'].includes(mark[2]) ? 0.8 : 0);
      pen.save();
      pen.translate(...at);
      pen.scale(size, size);
      paintSymbol(pen, mark[2]);
      pen.restore();
    }
  }
}
