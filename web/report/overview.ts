// All the maps of a level, and what links them. Each map has a cell of a lattice to itself: breadth
// first, it takes the free one nearest to its neighbours.

import type { Level } from './data.ts';
import { element, span } from './dom.ts';
import { clamp, distance, gapBetween, gapTo, least, type Box, type Point } from './geometry.ts';
import type { Labels } from './labels.ts';
import { swatch } from './layers.ts';
import type { Palette, Pen } from './palette.ts';
import type { Scene, Viewport } from './viewport.ts';

const [PITCH_X, PITCH_Y] = [150, 100];

const STATES = { error: 'has an error', warning: 'has a warning', reached: 'reached', unreached: 'not reached', unsolved: 'not judged' };
export type MapState = keyof typeof STATES;

/** By map, the worst that is to be said of it. */
export function statesOf(level: Level): MapState[] {
  const { maps, findings } = level.details;
  const states = maps.map((map): MapState => map.state);
  for (const { map, severity } of findings.toReversed()) {
    if (map !== undefined && (severity === 'error' || severity === 'warning')) states[map] = severity;
  }
  return states;
}

function linksOf(level: Level): [number, number][] {
  const { maps, links, sheets } = level.details;
  const bySheet = sheets.map((): [number, Box][] => []);
  const touching: [number, number][] = [];
  maps.forEach(({ sheet, box }, index) => {
    for (const [other, its] of bySheet[sheet] ?? []) {
      if (gapBetween(box, its) <= 0) touching.push([index, other], [other, index]);
    }
    bySheet[sheet]?.push([index, box]);
  });
  return [...links, ...touching];
}

/** Its points are in columns and rows. */
class Lattice {
  private readonly taken = new Set<number>();

  /** Takes the free cell that is nearest to a point, on the first ring round it that has one. */
  takeNear(point: Point): Point {
    const [column, line] = [Math.round(point[0]), Math.round(point[1])];
    for (let ring = 0; ; ++ring) {
      let best: Point | undefined;
      for (let y = line - ring; y <= line + ring; ++y) {
        for (let x = column - ring; x <= column + ring; x += Math.abs(y - line) === ring ? 1 : 2 * ring) {
          if (!this.taken.has(y * 65536 + x) && (!best || distance([x, y], point) < distance(best, point))) best = [x, y];
        }
      }
      if (!best) continue;
      this.taken.add(best[1] * 65536 + best[0]);
      return best;
    }
  }
}

/** Without a first word that nearly all of them have. */
function titlesOf(names: string[]): string[] {
  const prefix = /^[^\s_-]+[\s_-]/.exec(names[names.length >> 1] ?? '')?.[0] ?? '';
  const isShared = names.length > 8 && names.filter((name) => name.startsWith(prefix)).length > 0.8 * names.length;
  return names.map((name) => (isShared && prefix !== '' && name.startsWith(prefix) ? `…${name.slice(prefix.length)}` : name));
}

function layOut(count: number, links: [number, number][]): Point[] {
  const neighbours = Array.from({ length: count }, () => new Set<number>());
  for (const [from, to] of links) {
    neighbours[from]?.add(to);
    neighbours[to]?.add(from);
  }
  const lattice = new Lattice();
  const points = new Map<number, Point>();
  const byDegree = [...neighbours.entries()].sort((a, b) => b[1].size - a[1].size);
  for (const [first] of byDegree) {
    const queue = new Set(points.has(first) ? [] : [first]);
    for (const map of queue) {
      const near = [...neighbours[map] ?? []].flatMap((other) => (points.has(other) ? [points.get(other) ?? [0, 0]] : []));
      // The pull toward the middle coils a long chain up.
      const mean = (axis: 0 | 1): number =>
        near.reduce((sum, point) => sum + point[axis], 0) / Math.max(near.length, 1) * 0.995;
      points.set(map, lattice.takeNear([mean(0), mean(1)]));
      for (const other of neighbours[map] ?? []) queue.add(other);
    }
  }
  // Every other row is shifted, so that fewer links run through the maps between their ends.
  return neighbours.map((_, map) => {
    const [x, y] = points.get(map) ?? [0, 0];
    return [(x + (y & 1) / 2) * PITCH_X, y * PITCH_Y];
  });
}

function paintNode(pen: Pen, palette: Palette, state: MapState, [x, y]: Point, radius: number): void {
  pen.beginPath();
  if (state === 'error') pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else if (state !== 'warning') pen.arc(x, y, radius * 0.85, 0, 2 * Math.PI);
  else for (const [dx = 0, dy = 0] of [[0, -1.1], [1.1, 0.9], [-1.1, 0.9]]) pen.lineTo(x + dx * radius, y + dy * radius);
  pen.closePath();
  pen.fillStyle = palette.colour({ error: 'error', warning: 'warning', reached: 'web', unreached: 'void', unsolved: 'outline' }[state]);
  pen.strokeStyle = palette.colour(state === 'unreached' ? 'faint' : 'void');
  pen.lineWidth = 1.5;
  pen.fill();
  pen.stroke();
}

export class Overview implements Scene {
  readonly box: Box;
  readonly points: Point[];
  private readonly links: [number, number][];
  private readonly states: MapState[];
  private readonly titles: string[];
  /** Maps, in the order in which their titles get room. */
  private readonly byWeight: number[];

  constructor(level: Level) {
    this.titles = titlesOf(level.details.maps.map(({ name }) => name));
    this.links = linksOf(level);
    this.states = statesOf(level);
    this.points = layOut(this.states.length, this.links);
    const [xs, ys] = [this.points.map(([x]) => x), this.points.map(([, y]) => y)];
    this.box = [Math.min(...xs) - 50, Math.min(...ys) - 10, Math.max(...xs) + 50, Math.max(...ys) + 20];
    const weights = this.states.map((state): number => (state === 'error' ? 2e6 : state === 'warning' ? 1e6 : 0));
    for (const [from] of this.links) weights[from] = (weights[from] ?? 0) + 1;
    this.byWeight = [...weights.entries()].sort((a, b) => b[1] - a[1]).map(([map]) => map);
  }

  mapAt(at: Point, viewport: Viewport): number | undefined {
    const off = (point: Point): number => distance(viewport.onScreen(point), at);
    const nearest = least(this.points, off);
    const titled = viewport.labels?.placed.some(({ box }) => gapTo(box, at) <= 0) ?? false;
    return off(this.points[nearest] ?? [Infinity, 0]) < (titled ? 80 : 20) ? nearest : undefined;
  }

  listKey(palette: Palette): void {
    element('layers').replaceChildren();
    element('key').replaceChildren(...Object.entries(STATES).flatMap(([state, words]) => {
      const known = this.states.find((each) => each === state);
      return known ? [span('', swatch((pen) => { paintNode(pen, palette, known, [0, 0], 6); }), words)] : [];
    }), span('', 'An arrow marks a link that leads one way only.'));
  }

  paint(pen: Pen, viewport: Viewport): void {
    const spots = this.points.map((point) => viewport.onScreen(point));
    const radius = this.radius(viewport);
    const known = new Set(this.links.map(([from, to]) => from * spots.length + to));
    pen.beginPath();
    for (const [a, b] of this.links) {
      const [from, to] = [spots[a], spots[b]];
      const isMutual = known.has(b * spots.length + a);
      if (!from || !to || (isMutual && b < a)) continue;
      pen.moveTo(...from);
      const bow: Point = [(from[0] + to[0]) / 2 + (to[1] - from[1]) / 8, (from[1] + to[1]) / 2 - (to[0] - from[0]) / 8];
      pen.quadraticCurveTo(...bow, ...to);
      if (isMutual) continue;
      const angle = Math.atan2(bow[1] - to[1], bow[0] - to[0]);
      const back = (far: number, turn: number): Point =>
        [to[0] + far * Math.cos(angle + turn), to[1] + far * Math.sin(angle + turn)];
      pen.moveTo(...back(2.4 * radius, 0.25));
      pen.lineTo(...back(1.3 * radius, 0));
      pen.lineTo(...back(2.4 * radius, -0.25));
    }
    pen.strokeStyle = viewport.palette.colour('outline');
    pen.lineWidth = clamp(2 * viewport.view.scale, 0.4, 1.4);
    pen.stroke();
    for (const map of this.byWeight.toReversed()) {
      const [spot, state] = [spots[map], this.states[map]];
      if (!spot || !state || gapTo(viewport.screen, spot) > 20) continue;
      paintNode(pen, viewport.palette, state, spot, state === 'error' ? Math.max(radius, 5) : radius);
    }
  }

  label(labels: Labels, viewport: Viewport): void {
    const widest = Math.max(PITCH_X * viewport.view.scale - 8, 110);
    // From afar a few titles say more than a carpet of them.
    const most = viewport.view.scale < 0.3 ? 24 : Infinity;
    for (const map of this.byWeight) {
      if (labels.placed.length >= most) return;
      const [x, y] = viewport.onScreen(this.points[map] ?? [0, 0]);
      if (gapTo(viewport.screen, [x, y]) > 0) continue;
      labels.put(this.titles[map] ?? '', [x, y + this.radius(viewport) + 1], { share: 0.5, widest, bold: this.states[map] === 'error' });
    }
  }

  private radius(viewport: Viewport): number {
    return clamp(16 * viewport.view.scale, 2.5, 8);
  }
}
