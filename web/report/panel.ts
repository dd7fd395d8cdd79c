// The panel beside the map: a level with its findings, or one finding. Under either are the steps.

import type { Place } from './address.ts';
import type { Finding, Level, Severity, Step } from './data.ts';
import { byId, counted, element, LongList, make, row, sign, span } from './dom.ts';
import { placeLine, verdictSigns } from './signs.ts';

const SEVERITIES: Severity[] = ['error', 'warning', 'known', 'waived'];
/** With more findings than this, their groups begin folded. */
const MOST_UNFOLDED = 12;

export class Panel {
  private readonly stepList = new LongList(element('steps'));
  private readonly doubtList = new LongList(element('doubts'));
  private readonly hidden = new Set<string>();
  private isByMap = false;
  private level?: Level;
  private map: number | undefined;
  /** The findings that pass the filters, as they are listed. */
  private listed: number[] = [];

  /** `go` is given what changes, within the level. */
  constructor(
    private readonly go: (place: Omit<Place, 'level'>) => void,
    private readonly goToStep: (step: number) => void,
    stale: string[],
  ) {
    element('baseline').hidden = stale.length === 0;
    new LongList(element('stale')).show(stale.length, (index) => span('', stale[index] ?? ''));
  }

  showLevel(level: Level): void {
    this.level = level;
    const { summary, details: { notes, doubts, remedies } } = level;
    element('name').textContent = summary.name;
    element('file').textContent = `${summary.file} (${summary.kind})`;
    element('verdict').replaceChildren(...verdictSigns(summary), ...(summary.walked ? [sign('good', 'walked')] : []));
    element('notes').replaceChildren(...[...new Set(notes.map(([head]) => head))].flatMap((head) => {
      const lines = notes.filter((note) => note[0] === head).map(([, text]) => make('p', {}, text));
      const rest = lines.length > 4 ? [make('details', {}, make('summary', {}, `${lines.length - 3} more`), ...lines.splice(3))] : [];
      return [make('dt', {}, head), make('dd', {}, ...lines, ...rest)];
    }));
    element('open').hidden = doubts.length + remedies.length === 0;
    this.doubtList.show(doubts.length, (doubt) => row(() => { this.go({ doubt }); },
      ...doubts.slice(doubt, doubt + 1).flatMap((each) => [sign('unknown', each.text), placeLine(level.where(each), each.source)])));
    element('remedies').replaceChildren(...remedies.map(({ heading, lines }) => make('li', {}, heading, make('pre', {}, lines))));
    this.listFilters(level);
    this.listFindings();
  }

  showMap(map: number | undefined): void {
    if (this.map === map) return;
    this.map = map;
    if (this.isByMap && element('chosen').hidden) this.listFindings();
  }

  showDoubt(doubt: number | undefined): void {
    this.doubtList.mark(doubt ?? -1);
  }

  showFinding(index: number | undefined, finding: Finding | undefined): void {
    const hadFocus = element('about').contains(document.activeElement);
    element('about').hidden = finding !== undefined;
    element('chosen').hidden = finding === undefined;
    if (!finding) {
      if (this.isByMap) this.listFindings();
      return;
    }
    element('finding').replaceChildren(
      sign(finding.severity, `${finding.severity}: ${finding.rule}`), make('p', { className: 'message' }, finding.message),
      placeLine(this.level?.where(finding) ?? '', finding.source), make('p', { className: 'advice' }, finding.advice));
    if (hadFocus) element('finding').focus({ preventScroll: true });
    element('back').onclick = () => { this.go({ map: this.map }); };
    const position = this.listed.indexOf(index ?? -1);
    for (const [id, other] of [['earlier', this.listed[position - 1]], ['later', this.listed[position + 1]]] as const) {
      byId(id, HTMLButtonElement).disabled = other === undefined;
      element(id).onclick = () => { this.go({ finding: other }); };
    }
  }

  showSteps(heading: string, steps: Step[]): void {
    element('way').hidden = steps.length === 0;
    element('way-head').textContent = `${heading}, in ${counted(steps.length, 'step')}`;
    this.stepList.show(steps.length, (index) => row(() => { this.goToStep(index); }, make('b', {}, String(index + 1)),
      ...steps.slice(index, index + 1).map((step) => span('', step.text, ' ', span('faint', this.whereIs(step))))));
  }

  showStep(step: number | undefined): void {
    this.stepList.mark(step ?? -1);
  }

  /** Without the position, if the step's own words end with it. */
  private whereIs({ text, position, map }: Step): string {
    const isTold = position === undefined || text.endsWith(position);
    return this.level?.where({ ...(isTold ? {} : { position }), ...(map === undefined ? {} : { map }) }) ?? '';
  }

  private listFilters(level: Level): void {
    const { findings, maps } = level.details;
    const filter = (name: string, words: string, checked: boolean, change: (on: boolean) => void): HTMLElement => {
      const box = make('input', { type: 'checkbox', name, checked });
      box.onchange = () => {
        change(box.checked);
        this.listFindings();
      };
      return make('label', {}, box, words);
    };
    const present = SEVERITIES.filter((severity) => findings.some((finding) => finding.severity === severity));
    const offered = present.length > 1 ? present : present.filter((severity) => this.hidden.has(severity));
    element('filters').replaceChildren(
      ...offered.map((severity) =>
        filter(severity, severity, !this.hidden.has(severity), (on) => this.hidden[on ? 'delete' : 'add'](severity))),
      ...(maps.length > 1 && findings.length > 0 ? [filter('by-map', 'this map only', this.isByMap, (on) => { this.isByMap = on; })] : []));
  }

  private listFindings(): void {
    const { level } = this;
    if (!level) return;
    const { findings, maps } = level.details;
    const groups = new Map<string, [number, Finding][]>();
    for (const [index, finding] of findings.entries()) {
      const isElsewhere = this.isByMap && maps.length > 1 && this.map !== undefined && finding.map !== this.map;
      if (this.hidden.has(finding.severity) || isElsewhere) continue;
      const key = `${finding.severity}: ${finding.rule}`;
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push([index, finding]);
    }
    this.listed = [...groups.values()].flat().map(([index]) => index);
    const shown = this.listed.length < findings.length ? `${this.listed.length} of ` : '';
    element('findings-head').textContent = findings.length > 0 ? shown + counted(findings.length, 'finding') : 'No findings';
    element('findings').replaceChildren(...[...groups].map(([key, members]) => {
      const list = make('ul');
      new LongList(list).show(members.length, (position) => {
        const [finding, each] = members[position] ?? [];
        return row(() => { this.go({ finding }); },
          ...(each ? [span('message', each.message), placeLine(level.where(each), each.source)] : []));
      });
      return make('details', { open: this.listed.length <= MOST_UNFOLDED || groups.size === 1 },
        make('summary', {}, sign(members[0]?.[1].severity ?? '', key), span('faint', ` ${members.length}`)), list);
    }));
  }
}
