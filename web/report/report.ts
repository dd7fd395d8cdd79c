// The report. Whatever the reader does becomes a `Place`, which is put in the address and then
// shown, so that the address can always bring the same view back.

import { Addresses, type Place } from './address.ts';
import { paintArt } from './art.ts';
import type { Finding, Level, Located, ReportData, Step } from './data.ts';
import { byId, element } from './dom.ts';
import { gapTo, UNIT, type Point } from './geometry.ts';
import { Inspector, type InspectorHost, type PositionAction } from './inspector.ts';
import { Layers } from './layers.ts';
import { paintRing, paintStepNumbers } from './markers.ts';
import { MARKUP } from './markup.ts';
import { Navigation, summarise } from './navigation.ts';
import { Overview } from './overview.ts';
import { Palette, type Pen } from './palette.ts';
import { Panel } from './panel.ts';
import { Player } from './player.ts';
import { Search } from './search.ts';
import { SheetScene } from './sheet.ts';
import { followTheme } from './theme.ts';
import { Tour, Walk } from './tracks.ts';
import { Viewport } from './viewport.ts';

export class Report implements InspectorHost {
  place: Place = { level: -1 };
  scene: SheetScene | Overview | undefined;
  readonly viewport: Viewport;
  readonly player: Player;
  private steps: Step[] = [];
  private readonly addresses: Addresses;
  private readonly layers: Layers;
  private readonly navigation: Navigation;
  private readonly panel: Panel;
  private readonly inspector: Inspector;
  private readonly overviews = new WeakMap<Level, Overview>();
  private readonly lifetime = new AbortController();
  private recording = 0;

  /** A page holds one report at a time. */
  constructor(root: HTMLElement, private readonly data: ReportData, actions: PositionAction[] = []) {
    root.innerHTML = MARKUP;
    root.classList.toggle('empty', data.levels.length === 0);
    const go = (place: Place): void => { this.go(place); };
    this.addresses = new Addresses(data.levels);
    this.viewport = new Viewport(byId('map', HTMLCanvasElement));
    this.layers = new Layers(() => { this.viewport.repaint(); });
    this.navigation = new Navigation(data.levels, this.addresses.names, go);
    this.panel = new Panel((place) => { go({ level: this.place.level, ...place }); }, (step) => { this.goToStep(step); }, data.stale);
    this.player = new Player(() => { this.followPlayer(); }, (play) => { go({ ...this.place, play, frame: undefined }); });
    this.inspector = new Inspector(this.viewport, this, actions);
    new Search(data.levels, this.addresses.names, go);
    summarise(data);
    this.listen();
    this.showAddress();
  }

  get level(): Level | undefined {
    return this.data.levels[this.place.level];
  }

  dispose(): void {
    this.player.pause();
    clearTimeout(this.recording);
    this.lifetime.abort();
  }

  goToMap(map: number | undefined): void {
    this.go({ level: this.place.level, map });
  }

  follow(landing: Point): void {
    this.goToMap(this.level?.mapAt(landing));
    this.viewport.goTo(landing);
    this.inspector.pick(landing);
    this.viewport.canvas.focus({ preventScroll: true });
  }

  private get finding(): Finding | undefined {
    return this.level?.details.findings[this.place.finding ?? -1];
  }

  private listen(): void {
    const { viewport, lifetime: { signal } } = this;
    followTheme(element('theme'), () => {
      viewport.palette = new Palette();
      this.listLayers();
      viewport.repaint();
    }, signal);
    viewport.underlay = (pen) => { this.paintMarkers(pen); };
    viewport.overlay = (pen) => { paintStepNumbers(pen, viewport, this.inSight(this.steps), this.place.step); };
    element('zoom-in').onclick = () => { viewport.zoom(1.5); };
    element('zoom-out').onclick = () => { viewport.zoom(1 / 1.5); };
    element('fit').onclick = () => { viewport.fit(); };
    element('overview').onclick = () => { this.goToMap(undefined); };
    element('previous').onclick = () => { this.goToStep((this.place.step ?? 0) - 1); };
    element('next').onclick = () => { this.goToStep((this.place.step ?? -1) + 1); };
    addEventListener('popstate', () => { this.showAddress(); }, { signal });
    addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement) return;
      event.preventDefault();
      element('search').focus();
    }, { signal });
  }

  /** Without a level in the address, it is the first that has an error or an open question. */
  private showAddress(): void {
    clearTimeout(this.recording);
    const summaries = this.data.levels.map(({ summary }) => summary);
    const level = [
      summaries.findIndex(({ errors, verdict }) => errors > 0 || verdict === 'not-completable'),
      summaries.findIndex(({ verdict, cutShort }) => verdict === 'unknown' || cutShort),
    ].find((index) => index >= 0) ?? 0;
    if (summaries.length > 0) this.show(this.addresses.read(location.hash) ?? { level });
  }

  private go(place: Place): void {
    if (this.recording) this.record('replaceState');
    this.show(place);
    this.record('pushState');
    if (this.viewport.canvas.getBoundingClientRect().top < 0) this.viewport.canvas.scrollIntoView({ block: 'nearest' });
  }

  private record(how: 'pushState' | 'replaceState'): void {
    clearTimeout(this.recording);
    this.recording = 0;
    const hash = this.addresses.write(this.place, location.hash);
    if (hash !== location.hash) history[how](null, '', hash);
  }

  private goToStep(step: number): void {
    if (!this.steps[step]) return;
    this.player.pause();
    this.show({ ...this.place, step, map: undefined, frame: this.player.track?.frameOf(step) });
    this.record('replaceState');
  }

  private followPlayer(): void {
    const { player: { track, time, frame }, level } = this;
    if (!track || !level) return;
    const [body] = track.bodyAt(time);
    const step = track.stepAt(frame);
    if (step !== this.place.step) this.panel.showStep(step);
    this.place = { ...this.place, frame, step };
    if (body) {
      this.showMap(level, level.mapAt(body));
      this.viewport.keepInSight(body);
    }
    this.viewport.refresh();
    // Browsers refuse to change the address with every frame.
    this.recording ||= window.setTimeout(() => { this.record('replaceState'); }, 400);
  }

  private show(place: Place): void {
    const before = this.place;
    this.place = { ...place };
    const { level, finding } = this;
    if (!level) return;
    if (place.level !== before.level) this.showLevel(level);
    if (place.level !== before.level || place.finding !== before.finding || place.play !== before.play) this.showWay(level);
    this.player.seek(place.frame ?? this.player.track?.frameOf(place.step ?? -1) ?? 0);
    this.panel.showDoubt(place.doubt);
    this.panel.showStep(place.step);
    const step = this.steps[place.step ?? -1];
    if (step && this.player.track?.stepAt(this.player.frame) !== place.step)
      element('caption').textContent = `${(place.step ?? 0) + 1}. ${step.text}`;
    const body = place.frame === undefined ? undefined : this.player.track?.bodyAt(place.frame)[0];
    const focus = body ?? (step ?? finding ?? level.details.doubts[place.doubt ?? -1])?.at[0];
    const map = place.map ?? (focus && level.mapAt(focus));
    this.inspector.clear();
    this.showMap(level, map);
    if (focus && level.mapAt(focus) === this.place.map) this.viewport.goTo(focus);
    else this.viewport.fit(level.details.maps[map ?? -1]?.box);
  }

  private showLevel(level: Level): void {
    this.scene = undefined;
    document.title = `${level.summary.name} - wend report`;
    this.navigation.showLevel(this.place.level, level);
    this.panel.showLevel(level);
    element('overview').hidden = level.details.maps.length < 2;
  }

  /** With a finding that has a way into it, that is all that can be played. */
  private showWay(level: Level): void {
    const { finding } = this;
    const { plan, plays } = level.details;
    const isWayIn = finding !== undefined && finding.steps !== null;
    this.steps = level.steps(isWayIn ? finding.steps : finding ? null : plan);
    this.panel.showFinding(this.place.finding, finding);
    this.panel.showSteps(isWayIn ? 'The way into it' : 'The plan', this.steps);
    const chosen = Math.min(this.place.play ?? 0, plays.length - 1);
    const play = isWayIn ? finding.play : plays[chosen] ?? null;
    const track = play !== null ? new Walk(level.part(play), this.steps) : this.steps.length > 0 ? new Tour(this.steps) : undefined;
    if (isWayIn || play === null) this.player.load(track, [isWayIn ? 'The way into it' : 'The plan'], 0);
    else this.player.load(track, plays.map((_, index) => (plays.length > 1 ? `Walk ${index + 1}` : 'The walk')), chosen);
    for (const id of ['previous', 'next']) byId(id, HTMLButtonElement).disabled = this.steps.length === 0;
  }

  private showMap(level: Level, wanted: number | undefined): void {
    const { maps, sheets } = level.details;
    const map = wanted ?? (maps.length === 1 ? 0 : undefined);
    const name = maps.length < 2 ? '' : maps[map ?? -1]?.name ?? 'All maps';
    this.place.map = map;
    if (this.scene && element('map-name').dataset['map'] === String(map)) return;
    Object.assign(element('map-name'), { textContent: name }).dataset['map'] = String(map);
    this.navigation.showMap(map);
    this.panel.showMap(map);
    const sheet = level.sheetOf(map);
    if (map === undefined && sheets.length > 1) {
      this.scene = this.overviews.get(level) ?? new Overview(level);
      this.overviews.set(level, this.scene);
    } else if (this.scene instanceof SheetScene && this.scene.sheet === sheet) {
      return;
    } else {
      this.scene = new SheetScene(level, sheet, this.layers);
      void this.addArt(level, this.scene);
    }
    this.inspector.clear();
    this.viewport.show(this.scene);
    this.listLayers();
  }

  private async addArt(level: Level, scene: SheetScene): Promise<void> {
    if (scene.sheet.art === null) return;
    scene.art = await paintArt(level.part(scene.sheet.art), scene.box, this.data.images());
    if (scene !== this.scene || this.lifetime.signal.aborted) return;
    this.listLayers();
    this.viewport.repaint();
  }

  private listLayers(): void {
    const { scene, viewport: { palette } } = this;
    if (scene instanceof Overview) scene.listKey(palette);
    else if (scene) this.layers.list(scene.parts, scene.symbols, palette);
  }

  /** Those that are on the sheet on show, each with its index. */
  private inSight<T extends Located>(all: T[]): [number, T][] {
    const { scene } = this;
    if (!(scene instanceof SheetScene)) return [];
    return [...all.entries()].filter(([, { at: [at] }]) => at && gapTo(scene.box, at) <= UNIT);
  }

  private paintMarkers(pen: Pen): void {
    const { viewport, scene, level, place } = this;
    if (!level || !(scene instanceof SheetScene)) return;
    this.player.track?.paint(pen, viewport, this.player.time, scene.box);
    for (const [index, { at }] of this.inSight(level.details.doubts)) {
      for (const point of at) paintRing(pen, viewport, point, 'doubt', index === place.doubt);
    }
    for (const [index, { at, severity }] of this.inSight(level.details.findings)) {
      if (index !== place.finding && severity !== 'error' && severity !== 'warning') continue;
      for (const point of at) paintRing(pen, viewport, point, severity, index === place.finding);
    }
    if (this.inspector.picked) paintRing(pen, viewport, this.inspector.picked, 'accent', false);
  }
}
