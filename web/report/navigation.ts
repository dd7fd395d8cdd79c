// The summary in the header, and the lists of levels and maps.

import type { Place } from './address.ts';
import type { Level, ReportData, Summary } from './data.ts';
import { byId, counted, element, LongList, make, row, sign, span } from './dom.ts';
import { statesOf } from './overview.ts';
import { needsALook, tallySigns, verdictSigns } from './signs.ts';

export function summarise({ levels, errors }: ReportData): void {
  const total = (count: (summary: Summary) => number | boolean): number =>
    levels.reduce((sum, { summary }) => sum + Number(count(summary)), 0);
  const verdicts = ['completable', 'not-completable', 'unknown'].flatMap((verdict) => {
    const count = total((summary) => summary.verdict === verdict);
    return count > 0 ? [`${count.toLocaleString('en')} ${verdict}`] : [];
  });
  const cutShort = total((summary) => summary.cutShort);
  const notWalked = total((summary) => summary.walked === false);
  element('summary').replaceChildren(
    span('', [counted(levels.length, 'level'), verdicts.join(', ')].filter(Boolean).join(': ')),
    ...tallySigns({ errors: total((summary) => summary.errors), warnings: total((summary) => summary.warnings) }),
    ...(cutShort > 0 ? [sign('unknown', `search cut short in ${counted(cutShort, 'level')}`)] : []),
    ...(notWalked > 0 ? [sign('error', `${counted(notWalked, 'level')} not walked`)] : []));

  const unused = byId('unused', HTMLDetailsElement);
  unused.hidden = errors.length === 0;
  unused.open = errors.length <= 3 || levels.length === 0;
  unused.firstElementChild?.append(`${counted(errors.length, 'input error')}: not everything could be used`);
  new LongList(element('errors')).show(errors.length, (index) => span('', errors[index] ?? ''));
}

export class Navigation {
  private readonly levelList = new LongList(element('levels'));
  private readonly mapList = new LongList(element('maps'));
  private listedLevels: number[] = [];
  private listedMaps: number[] = [];
  private current = -1;

  constructor(private readonly levels: Level[], private readonly names: string[], private readonly go: (place: Place) => void) {
    element('level-list').hidden = levels.length < 2;
    element('only-faulty').onchange = () => { this.listLevels(); };
    this.listLevels();
  }

  showLevel(index: number, level: Level): void {
    this.current = index;
    this.levelList.mark(this.listedLevels.indexOf(index));
    const { maps } = level.details;
    const states = statesOf(level);
    const collator = new Intl.Collator('en', { numeric: true });
    const weight = (map: number): number => ['warning', 'error'].indexOf(states[map] ?? '');
    this.listedMaps = [...maps.keys()]
      .sort((a, b) => weight(b) - weight(a) || collator.compare(maps[a]?.name ?? '', maps[b]?.name ?? ''));
    element('map-list').hidden = maps.length < 2;
    element('maps-head').textContent = counted(maps.length, 'map');
    this.mapList.show(maps.length, (position) => {
      const map = this.listedMaps[position] ?? 0;
      const state = states[map] ?? 'reached';
      return row(() => { this.go({ level: index, map }); }, make('b', {}, maps[map]?.name ?? ''),
        ...(state === 'reached' || state === 'unsolved' ? [] : [sign(state, state === 'unreached' ? 'not reached' : state)]));
    });
  }

  showMap(map: number | undefined): void {
    this.mapList.mark(this.listedMaps.indexOf(map ?? -1));
  }

  private listLevels(): void {
    const isChoosy = byId('only-faulty', HTMLInputElement).checked;
    const listed = [...this.levels.entries()].filter(([, { summary }]) => !isChoosy || needsALook(summary));
    this.listedLevels = listed.map(([index]) => index);
    this.levelList.show(listed.length, (position) => {
      const [index, level] = listed[position] ?? [0];
      if (!level) return span('');
      const { summary } = level;
      const distinction = (this.names[index] ?? '').slice(summary.name.length).trim().replace(/^in .*\/(?=[^/]*\/)/, 'in …/');
      return Object.assign(
        row(() => { this.go({ level: index }); }, make('b', {}, summary.name), span('faint place', distinction),
          ...verdictSigns(summary), ...tallySigns(summary)),
        { title: summary.file });
    });
    this.levelList.mark(this.listedLevels.indexOf(this.current));
  }
}
