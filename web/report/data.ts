// What src/report/html/ writes into a page. A level is lines of JSON, each parsed on first use, so
// that a report of a thousand maps opens as quickly as one of ten.

import { gapTo, least, type Box, type Point } from './geometry.ts';

export type Severity = 'error' | 'warning' | 'known' | 'waived';

/** The number of a line of a level that holds a `T`. */
export type Part<T> = number & { readonly holds?: T };

export interface Summary {
  name: string;
  file: string;
  kind: string;
  verdict: 'completable' | 'not-completable' | 'unknown';
  cutShort: boolean;
  walked?: boolean;
  errors: number;
  warnings: number;
}

export interface Located {
  /** One point for each view that shows it. */
  at: Point[];
  /** In the level's own terms: "(3, 1)". */
  position?: string;
  map?: number;
}

export interface Step extends Located {
  text: string;
}

export interface Doubt extends Step {
  source: string;
}

export interface Finding extends Located {
  rule: string;
  severity: Severity;
  message: string;
  source: string;
  advice: string;
  steps: Part<Step[]> | null;
  play: Part<Play> | null;
}

export interface Play {
  /** For each view, x and y of each frame as a move from the last. */
  trails: number[][];
  /** The frames that the body did not walk to. */
  landings: number[];
  decisions: [frame: number, text: string][];
  /** For the way into a finding, the frame of each step. */
  steps?: number[];
}

export interface LevelMap {
  name: string;
  sheet: number;
  box: Box;
  state: 'unsolved' | 'reached' | 'unreached';
}

export type Mark = readonly [x: number, y: number, symbol: string, name: string, leadsTo?: Point];

export interface Pane {
  index: number;
  box: Box;
  origin: Point;
  axes: [Point, Point, Point];
  staggers: [Point, Point];
}

export interface Drawing {
  fills: Record<string, string>;
  strokes: Record<string, string>;
  arrows: [x: number, y: number, toX: number, toY: number, warps: boolean][];
  marks: Mark[];
  texts: [x: number, y: number, text: string][];
  panes: Pane[];
  anchors: [drawnX: number, drawnY: number, x: number, y: number, z: number][];
}

export type Stamp = [image: number, left: number, top: number, width: number, height: number,
  acrossX: number, acrossY: number, downX: number, downY: number, opacity: number];

export interface Art {
  images: [file: string, transparent: string][];
  stamps: Stamp[];
  /** Threes: a move from the last sprite in x and y, and a stamp. */
  sprites: number[];
}

export interface Sheet {
  box: Box;
  drawing: Part<Drawing>;
  art: Part<Art> | null;
}

export interface Details {
  dimensions: number;
  notes: [head: string, text: string][];
  doubts: Doubt[];
  remedies: { heading: string; lines: string }[];
  plan: Part<Step[]> | null;
  findings: Finding[];
  plays: Part<Play>[];
  sheets: [Sheet, ...Sheet[]];
  maps: LevelMap[];
  links: [from: number, to: number][];
}

export class Level {
  readonly summary: Summary;
  private lines?: string[];
  private readonly parsed = new Map<number, unknown>();

  constructor(private readonly text: string) {
    this.summary = JSON.parse(text.slice(0, text.indexOf('\n'))) as Summary;
  }

  get details(): Details {
    return this.part<Details>(1);
  }

  part<T>(line: Part<T>): T {
    this.lines ??= this.text.split('\n');
    if (!this.parsed.has(line)) this.parsed.set(line, JSON.parse(this.lines[line] ?? ''));
    return this.parsed.get(line) as T;
  }

  steps(line: Part<Step[]> | null): Step[] {
    return line === null ? [] : this.part(line);
  }

  /** The map that holds a point, or else the nearest. Undefined if the level has no maps. */
  mapAt(point: Point): number | undefined {
    const index = least(this.details.maps, (map) => gapTo(map.box, point));
    return index < 0 ? undefined : index;
  }

  sheetOf(map: number | undefined): Sheet {
    const { sheets, maps } = this.details;
    return sheets[maps[map ?? -1]?.sheet ?? 0] ?? sheets[0];
  }

  /** "at (3, 1) in cave", or as much of that as there is to say. */
  where({ position, map }: Omit<Located, 'at'>): string {
    const { maps } = this.details;
    const name = maps.length > 1 ? maps[map ?? -1]?.name : undefined;
    return [position && `at ${position}`, name && `in ${name}`].filter(Boolean).join(' ');
  }
}

export interface ReportData {
  levels: Level[];
  errors: string[];
  stale: string[];
  /** A `data:` address for each file of art that could be read. */
  images: () => Record<string, string>;
}

/** `texts` gives what is in each of the page's scripts of a class. */
export function readReport(texts: (kind: string) => string[]): ReportData {
  let images: Record<string, string> | undefined;
  return {
    levels: texts('levels').join('').split('\n--\n').slice(0, -1).map((text) => new Level(text)),
    ...(JSON.parse(texts('run').join('')) as Pick<ReportData, 'errors' | 'stale'>),
    images: () => (images ??= JSON.parse(texts('images').join('')) as Record<string, string>),
  };
}
