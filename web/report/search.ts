// The search box, over every level, map and finding.

import type { Place } from './address.ts';
import type { Level } from './data.ts';
import { byId, counted, element, make, span } from './dom.ts';

const MOST_RESULTS = 40;

interface Entry {
  kind: string;
  title: string;
  context: string;
  place: Place;
}

const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

function entriesOf(levels: Level[], names: string[]): Entry[] {
  return levels.flatMap((level, index) => {
    const { maps, findings } = level.details;
    const name = levels.length > 1 ? names[index] ?? '' : '';
    return [
      { kind: 'level', title: level.summary.name, context: level.summary.file, place: { level: index } },
      ...(maps.length > 1 ? maps : []).map((each, map) =>
        ({ kind: 'map', title: each.name, context: name, place: { level: index, map } })),
      ...findings.map((each, finding) => ({
        kind: `${each.severity}: ${each.rule}`,
        title: each.message,
        context: [level.where(each), name].filter(Boolean).join(' · '),
        place: { level: index, finding },
      })),
    ];
  });
}

export class Search {
  private readonly box = byId('search', HTMLInputElement);
  private readonly list = element('results');
  private index?: [entry: Entry, title: string, whole: string][];
  private found: Entry[] = [];
  private active = 0;

  constructor(private readonly levels: Level[], private readonly names: string[], private readonly go: (place: Place) => void) {
    this.box.oninput = this.box.onfocus = () => { this.find(); };
    this.box.onblur = () => { this.open(false); };
    // Pressing on a result must not take the focus, or the list would be gone before the click.
    this.list.onmousedown = (event) => { event.preventDefault(); };
    this.box.onkeydown = (event) => {
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (move) this.activate((this.active + move + this.found.length) % this.found.length);
      else if (event.key === 'Enter') this.choose(this.active);
      else if (event.key === 'Escape') this.box.blur();
      else return;
      event.preventDefault();
    };
  }

  private find(): void {
    const query = folded(this.box.value).trim();
    this.open(query !== '');
    this.found = [];
    if (query === '') return;
    this.index ??= entriesOf(this.levels, this.names).map((entry) =>
      [entry, folded(entry.title), folded(`${entry.kind} ${entry.title} ${entry.context}`)]);
    const words = query.split(/\s+/);
    const rank = (title: string): number => (title === query ? 0 : title.startsWith(query) ? 1 : 2);
    // Of a level and its map of the same name, the map is what is meant.
    const all = this.index.filter(([, , whole]) => words.every((word) => whole.includes(word)))
      .sort((a, b) => rank(a[1]) - rank(b[1]) || Number(b[0].kind === 'map') - Number(a[0].kind === 'map'));
    this.found = all.slice(0, MOST_RESULTS).map(([entry]) => entry);
    const more = all.length - this.found.length;
    const remark = all.length === 0 ? 'Nothing has those words.' : more > 0 ? `${counted(more, 'other')}: add a word.` : '';
    this.list.replaceChildren(
      ...this.found.map(({ kind, title, context }, position) => make('li',
        { className: 'row', id: `result-${position}`, role: 'option', onclick: () => { this.choose(position); } },
        span('', title), span('faint place', [kind, context].filter(Boolean).join(' · ')))),
      ...(remark ? [make('li', { className: 'row faint', role: 'none' }, remark)] : []));
    this.activate(0);
  }

  private open(isOpen: boolean): void {
    this.list.hidden = !isOpen;
    this.box.ariaExpanded = String(isOpen);
  }

  private activate(position: number): void {
    this.active = position;
    [...this.list.children].forEach((item, index) => { item.ariaSelected = String(index === position && index < this.found.length); });
    this.list.children[position]?.scrollIntoView({ block: 'nearest' });
    this.box.setAttribute('aria-activedescendant', `result-${position}`);
  }

  private choose(position: number): void {
    const entry = this.found[position];
    if (!entry) return;
    this.box.value = '';
    this.box.blur();
    this.go(entry.place);
  }
}
