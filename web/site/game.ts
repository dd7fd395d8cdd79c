// A game's files, with what the visitor has changed, as the arguments of a command.

import type { Level } from '../report/data.ts';
import type { Position } from '../report/positions.ts';
import type { GameFile } from './jobs.ts';

/** Files that levels refer to. Dropped beside a level, they are not levels themselves. */
const COMPANIONS = /(\.(tsx|tsj|tx|tj|tiled-project|ldtkl|bin|mtl|deh|bex|png|jpe?g|gif|bmp|webp)|^wend\.toml)$/i;

export type End = 'start' | 'goal';

/** So that no name is taken for an option. */
const asArgument = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

export class Game {
  /** The folder that holds it all, with its `/`, or "". */
  readonly root: string;
  /** By path, the text of each `wend.toml` that has been changed or made here. */
  readonly rules = new Map<string, string>();
  readonly ends = new Map<End, string>();
  /** The map whose level the ends are in. */
  private map = '';

  /** Loose files are part of a game, as they are on the command line. A folder or a zip is all of it. */
  constructor(readonly name: string, private readonly dropped: GameFile[], private readonly isWhole: boolean) {
    const tops = new Set(dropped.map(({ path }) => path.slice(0, path.indexOf('/') + 1)));
    this.root = tops.size === 1 ? [...tops].join('') : '';
  }

  get folder(): string {
    return asArgument(this.root.slice(0, -1)) || '.';
  }

  get files(): GameFile[] {
    const byPath = new Map(this.dropped.map(({ path, blob }) => [path, blob]));
    for (const [path, text] of this.rules) byPath.set(path, new Blob([text]));
    return [...byPath].map(([path, blob]) => ({ path, blob }));
  }

  /** The topmost first. */
  get rulesFiles(): GameFile[] {
    return this.files.filter(({ path }) => /(^|\/)wend\.toml$/.test(path)).sort((a, b) => a.path.length - b.path.length);
  }

  get args(): string[] {
    const loose = this.dropped.map(({ path }) => path);
    const levels = loose.filter((path) => !COMPANIONS.test(path));
    const paths = this.isWhole ? [this.folder] : (levels.length > 0 ? levels : loose).map(asArgument);
    return [...paths, ...(this.ends.size > 0 ? [`--map=${this.map}`] : []), ...[...this.ends].map(([end, place]) => `--${end}=${place}`)];
  }

  setEnd(end: End, level: Level, { numbers, map }: Position): void {
    const { maps } = level.details;
    const first = maps[0]?.name ?? level.summary.name;
    if (first !== this.map) this.ends.clear();
    this.map = first;
    this.ends.set(end, (maps.length > 1 ? `${maps[map ?? 0]?.name ?? ''}:` : '') + numbers.join(','));
  }
}
