// Names what is pointed at, tapped or stepped to on the map, and offers what can be done there.

import type { Level, Mark } from './data.ts';
import { element, make, span } from './dom.ts';
import type { Point } from './geometry.ts';
import { Overview } from './overview.ts';
import { positionAt, whereIs, type Position } from './positions.ts';
import { pointOf, SheetScene } from './sheet.ts';
import type { Viewport } from './viewport.ts';

/** Something more to offer for a position, such as making it the start. */
export interface PositionAction {
  label: string;
  run(level: Level, position: Position): void;
}

export interface InspectorHost {
  readonly level: Level | undefined;
  readonly scene: SheetScene | Overview | undefined;
  goToMap(map: number): void;
  follow(landing: Point): void;
}

export class Inspector {
  /** The point that the card is about. */
  picked: Point | undefined;
  private stepped = -1;

  constructor(private readonly viewport: Viewport, private readonly host: InspectorHost, private readonly actions: PositionAction[]) {
    const { canvas } = viewport;
    viewport.onTap = (at) => { this.tap(at); };
    canvas.onpointerleave = () => { element('tip').hidden = true; };
    canvas.onpointermove = ({ offsetX, offsetY, buttons }) => { this.hover([offsetX, offsetY], buttons !== 0); };
    canvas.onkeydown = ({ key, ctrlKey, metaKey }) => {
      const move = { n: 1, p: -1 }[key.toLowerCase()];
      if (ctrlKey || metaKey) return;
      if (move) this.step(move);
      if (key === 'Enter') this.tap([viewport.width / 2, viewport.height / 2]);
      if (key === 'Escape') this.clear();
    };
  }

  clear(): void {
    this.picked = undefined;
    this.stepped = -1;
    element('card').replaceChildren();
    element('tip').hidden = true;
    this.viewport.refresh();
  }

  /** Shows the card for a point of the sheet, and for the symbol there. */
  pick(point: Point, mark?: Mark): void {
    const { level } = this.host;
    const position = level && positionAt(level, point);
    if (!level || (!position && !mark)) {
      this.clear();
      return;
    }
    this.picked = mark ? point : position?.at;
    const button = (label: string, onclick: () => void): HTMLElement => make('button', { onclick }, label);
    const landing = mark?.[4];
    element('card').replaceChildren(
      make('p', {}, make('b', {}, mark ? this.nameOf(mark) : ''), ' ', span('faint', position ? whereIs(level, position) : '')),
      ...(landing ? [button('Go there', () => { this.host.follow(landing); })] : []),
      ...(position ? this.actions.map((action) => button(action.label, () => { action.run(level, position); })) : []));
    this.viewport.refresh();
  }

  private nameOf([, , symbol, name, landing]: Mark): string {
    const { level } = this.host;
    const position = level && landing && positionAt(level, landing);
    return (name || symbol) + (position ? `, which leads to ${whereIs(level, position).slice('at '.length)}` : '');
  }

  private hover(at: Point, isDragging: boolean): void {
    const { scene, level } = this.host;
    const mark = scene instanceof SheetScene ? scene.markAt(at, this.viewport, 3) : undefined;
    const map = scene instanceof Overview ? level?.details.maps[scene.mapAt(at, this.viewport) ?? -1] : undefined;
    const tip = element('tip');
    tip.textContent = isDragging ? '' : mark ? this.nameOf(mark) : map?.name ?? '';
    tip.hidden = tip.textContent === '';
    tip.style.left = `${Math.min(at[0] + 12, this.viewport.width - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(at[1] - 10 - tip.offsetHeight, 0)}px`;
  }

  private tap(at: Point): void {
    const { scene } = this.host;
    if (scene instanceof Overview) {
      const map = scene.mapAt(at, this.viewport);
      if (map !== undefined) this.host.goToMap(map);
      return;
    }
    const mark = scene?.markAt(at, this.viewport, matchMedia('(pointer: coarse)').matches ? 12 : 3);
    this.pick(mark ? pointOf(mark) : this.viewport.inScene(at), mark);
  }

  /** The most important symbols come first. */
  private step(move: number): void {
    const { scene } = this.host;
    if (!(scene instanceof SheetScene)) return;
    const { length } = scene.marks;
    const index = (Math.max(this.stepped, move < 0 ? 0 : -1) + move + length) % length;
    const mark = scene.marks[length - 1 - index];
    if (!mark) return;
    this.pick(pointOf(mark), mark);
    this.stepped = index;
    this.viewport.goTo(pointOf(mark));
  }
}
