// Colours, patterns and symbols. The colours are those of report.css.

export type Pen = CanvasRenderingContext2D;

type Piece = [outline: string, fill: string | null, stroke?: string, width?: number];

const disc = (r: number, x = 0): string =>
  `M${x - r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** The least important come first, and are painted first. */
const SYMBOLS: Record<string, Piece[]> = {
  ice: [['M-5 1L1-5M-2 5L5-2', null, '#2a9fd6', 1.5]],
  block: [['M-6-6h12v12h-12zl12 12M6-6l-12 12', '#d9b98a', '#4a2a10', 1.2]],
  item: [['M0-6L5 0L0 6L-5 0z', '#0e9384', '#fff', 1]],
  door: [['M-6.5-6.5h13v13h-13z', '#9c6030', '#f3dcc5', 1], ['M0-3v6', null, '#fff', 2]],
  switch: [['M0-7L7 5H-7z', '#d1459b', '#fff', 1]],
  warp: [[disc(5.5), '#fff', '#8a4cc4', 2.5], [disc(1.5), '#8a4cc4']],
  place: [[disc(4.5), '#f5c211', '#1c2430', 1.5]],
  hidden: [[disc(8), null, '#9a62d0', 2]],
  key: [['M-1 0h8v4M3 0v3', null, '#4d3400', 4], ['M-1 0h8v4M3 0v3', null, '#f5c211', 2],
    [disc(3.8, -3.5), '#f5c211', '#4d3400', 1.2], [disc(1, -3.5), '#4d3400']],
  exit: [['M-7-7h14v14h-14z', '#fff', '#888', 1], ['M-7-7h7v14h7v-7h-14z', '#111']],
  start: [[disc(6.5), '#0b63ce', '#fff', 2]],
};

const OUTLINES = new Map(Object.values(SYMBOLS).flat().map(([path]) => [path, new Path2D(path)]));
const RANKS = Object.keys(SYMBOLS);
const HATCHES: Record<string, string> = { trapped: 'M-2 2l4-4M0 8l8-8M6 10l4-4', risky: 'M2 4.5h4' };

export const rankOf = (symbol: string): number => RANKS.indexOf(symbol);

export function paintSymbol(pen: Pen, name: string): void {
  for (const [path, fill, stroke, width = 1] of SYMBOLS[name] ?? []) {
    const outline = OUTLINES.get(path) ?? new Path2D();
    if (fill) {
      pen.fillStyle = fill;
      pen.fill(outline);
    }
    if (stroke) {
      pen.strokeStyle = stroke;
      pen.lineWidth = width;
      pen.stroke(outline);
    }
  }
}

export function penOf(canvas: HTMLCanvasElement, willReadFrequently = false): Pen {
  const pen = canvas.getContext('2d', { willReadFrequently });
  if (!pen) throw new Error('this browser cannot draw on a canvas');
  return pen;
}

/** The colours of the theme that was on when it was made. */
export class Palette {
  private readonly style = getComputedStyle(document.documentElement);
  private readonly colours = new Map<string, string>();

  colour(name: string): string {
    const colour = this.colours.get(name) ?? this.style.getPropertyValue(`--${name}`).trim();
    this.colours.set(name, colour);
    return colour;
  }

  /** Stripes for trapped, dashes for risky and dots for unreached, which keep their size on screen. */
  fill(pen: Pen, name: string): string | CanvasPattern {
    const hatch = this.colour(`${name}-hatch`);
    if (!hatch) return this.colour(name);
    const tile = Object.assign(document.createElement('canvas'), { width: 8, height: 8 });
    const brush = penOf(tile, true);
    brush.fillStyle = this.colour(name);
    brush.fillRect(0, 0, 8, 8);
    brush.strokeStyle = hatch;
    brush.lineWidth = name === 'risky' ? 1 : 2;
    brush.stroke(new Path2D(HATCHES[name] ?? 'M3 4h2'));
    const pattern = pen.createPattern(tile, 'repeat');
    pattern?.setTransform(pen.getTransform().inverse().scale(devicePixelRatio));
    return pattern ?? this.colour(name);
  }
}
