import { gapBetween, type Box, type Point } from './geometry.ts';
import type { Palette, Pen } from './palette.ts';

/** Words on a canvas that never overprint. One that finds no room is left out. */
export class Labels {
  /** On screen. */
  readonly placed: { text: string; box: Box }[] = [];

  constructor(private readonly pen: Pen, private readonly palette: Palette, private readonly screen: Box) {}

  /** `share` says where the point is along the top of the words: 0 at their left, 0.5 in the middle. */
  put(words: string, [x, top]: Point, { share = 0, widest = 320, bold = false } = {}): void {
    const { pen } = this;
    const isTaken = (box: Box): boolean => this.placed.some((other) => gapBetween(other.box, box) < 2);
    const spot: Box = [x, top, x, top + 14];
    if (gapBetween(this.screen, spot) > widest || isTaken(spot)) return;
    pen.font = `${bold ? 600 : 400} 12px system-ui, sans-serif`;
    let text = words;
    const letters = Array.from(words.slice(0, 200));
    // The end of a name often tells it from its neighbours, so the middle is what goes.
    for (let half = Math.min(letters.length >> 1, widest >> 3); half > 0 && pen.measureText(text).width > widest; --half)
      text = `${letters.slice(0, half).join('')}…${letters.slice(-half).join('')}`;
    const { width } = pen.measureText(text);
    const box: Box = [x - share * width, top, x + (1 - share) * width, top + 14];
    if (isTaken(box)) return;
    this.placed.push({ text, box });
    pen.strokeStyle = this.palette.colour('void');
    pen.fillStyle = this.palette.colour('ink');
    pen.lineWidth = 3;
    pen.strokeText(text, box[0], top + 11);
    pen.fillText(text, box[0], top + 11);
  }
}
