// The layers of a drawing, their switches, and the key to its symbols.

import { element, make, span } from './dom.ts';
import { paintSymbol, penOf, type Palette, type Pen } from './palette.ts';

const SIDE_ON = ['platform', 'ladder', 'hazard', 'water', 'spring'];

const LAYERS: Record<string, { label: string; parts: string[]; hint?: string }> = {
  art: { label: 'Art', parts: ['images'], hint: "The game's own tiles" },
  geometry: { label: 'Geometry', parts: ['wall', 'line', 'outline', 'barrier', 'zone', ...SIDE_ON] },
  web: { label: 'Web', parts: ['link', 'doubt', 'node', 'leg', 'severed', 'arc'], hint: 'The ways that wend derived' },
  reached: { label: 'Reached', parts: ['reached'], hint: 'A player gets here and can still finish' },
  doubted: { label: 'In doubt', parts: ['doubted'], hint: 'Only a step that may not work leads here' },
  risky: { label: 'Risky', parts: ['risky'], hint: 'A player who gets here is stuck in some states' },
  trapped: { label: 'Trapped', parts: ['trapped'], hint: 'A player who gets here is always stuck' },
  unreached: { label: 'Unreachable', parts: ['unreached'], hint: 'No player gets here' },
  things: { label: 'Things', parts: ['marks'] },
};

export function swatch(paint: (pen: Pen) => void): HTMLElement {
  const canvas = make('canvas', { width: 18 * devicePixelRatio, height: 18 * devicePixelRatio });
  const pen = penOf(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(9, 9);
  paint(pen);
  return canvas;
}

export class Layers {
  /** What the reader has switched, by layer. */
  private readonly chosen = new Map<string, boolean>();

  constructor(private readonly onChange: () => void) {}

  /** A web that a level draws for itself is on at first. One that only joins its nodes is off. */
  shows(part: string): boolean {
    const layer = Object.keys(LAYERS).find((name) => LAYERS[name]?.parts.includes(part)) ?? '';
    return this.chosen.get(layer) ?? !['link', 'doubt', 'node'].includes(part);
  }

  list(parts: Set<string>, symbols: string[], palette: Palette): void {
    element('layers').replaceChildren(...Object.entries(LAYERS).flatMap(([name, layer]) => {
      const part = layer.parts.find((each) => parts.has(each));
      if (part === undefined) return [];
      const box = make('input', { type: 'checkbox', name, checked: this.shows(part) });
      box.onchange = () => {
        this.chosen.set(name, box.checked);
        this.onChange();
      };
      const sample = part !== name ? [] : [swatch((pen) => {
        pen.fillStyle = palette.fill(pen, name);
        pen.fillRect(-9, -9, 18, 18);
      })];
      return [make('label', { title: layer.hint ?? '' }, box, ...sample, layer.label)];
    }));
    element('key').replaceChildren(
      ...symbols.map((name) => span('', swatch((pen) => { paintSymbol(pen, name); }), name)));
  }
}
