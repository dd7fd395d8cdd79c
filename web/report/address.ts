// The part of the page's address that says what is on show, so that a link, a reload and Back work.

import type { Level } from './data.ts';

/** Each is an index. With no map, a level of several is seen whole. */
export interface Place {
  level: number;
  map?: number | undefined;
  finding?: number | undefined;
  doubt?: number | undefined;
  step?: number | undefined;
  play?: number | undefined;
  frame?: number | undefined;
}

/** People count these from 1. */
const ORDINALS = ['finding', 'doubt', 'step', 'play'] as const;

/** For each item, the first of its names that no other has, or else its first name with a number. */
function uniqueNames(choices: string[][]): string[] {
  const uses = new Map<string, number>();
  for (const name of choices.flat()) uses.set(name, (uses.get(name) ?? 0) + 1);
  return choices.map((names, index) =>
    names.find((name) => uses.get(name) === 1) ?? `${names[0] ?? ''} (${index + 1})`);
}

export class Addresses {
  /** By level: its name, or what tells it from others of that name. */
  readonly names: string[];

  constructor(private readonly levels: Level[]) {
    this.names = uniqueNames(levels.map(({ summary: { name, file } }) => [name, `${name} in ${file}`]));
  }

  /** Undefined if the address names no level. One that is only a level's name will do. */
  read(hash: string): Place | undefined {
    const fields = new URLSearchParams(hash.slice(1));
    const named = this.names.indexOf(fields.get('level') ?? '');
    const level = named >= 0 ? named
      : this.levels.findIndex(({ summary }) => `#${encodeURIComponent(summary.name)}` === hash);
    if (level < 0) return undefined;
    const whole = (name: string, first: number): number | undefined => {
      const value = Number(fields.get(name) ?? NaN) - first;
      return Number.isInteger(value) && value >= 0 ? value : undefined;
    };
    const map = this.mapNames(level).indexOf(fields.get('map') ?? '');
    const place: Place = { level, map: map < 0 ? undefined : map, frame: whole('frame', 0) };
    for (const name of ORDINALS) place[name] = whole(name, 1);
    return place;
  }

  /** Keeps the fields of `hash` that are not the report's. */
  write(place: Place, hash: string): string {
    const fields = new URLSearchParams(hash.includes('=') ? hash.slice(1) : '');
    const maps = this.mapNames(place.level);
    const put = (name: string, value: string | number | undefined): void => {
      fields.delete(name);
      if (value !== undefined) fields.set(name, String(value));
    };
    put('level', this.names[place.level]);
    put('map', maps.length > 1 ? maps[place.map ?? -1] : undefined);
    for (const name of ORDINALS) put(name, place[name] === undefined ? undefined : place[name] + 1);
    put('frame', place.frame);
    return `#${fields.toString()}`;
  }

  private mapNames(level: number): string[] {
    return uniqueNames(this.levels[level]?.details.maps.map(({ name }) => [name]) ?? []);
  }
}
