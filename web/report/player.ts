// The bar under the map, which plays a track. It never moves, so Next stays under the pointer.

import { byId, element, make } from './dom.ts';
import { clamp } from './geometry.ts';
import type { Track } from './tracks.ts';

export class Player {
  track: Track | undefined;
  time = 0;
  private running: number | undefined;
  private readonly scrub = byId('scrub', HTMLInputElement);
  private readonly choices = byId('plays', HTMLSelectElement);

  /** `onSeek` is for a change of time that the reader made, and `onChoose` for one of track. */
  constructor(private readonly onSeek: () => void, onChoose: (index: number) => void) {
    element('play').onclick = () => {
      if (this.running === undefined) this.start();
      else this.pause();
    };
    this.scrub.oninput = () => {
      this.seek(this.scrub.valueAsNumber);
      onSeek();
    };
    this.choices.onchange = () => { onChoose(this.choices.selectedIndex); };
  }

  get frame(): number {
    return Math.floor(this.time);
  }

  load(track: Track | undefined, names: string[], chosen: number): void {
    this.pause();
    this.track = track;
    element('player').hidden = !track;
    this.choices.replaceChildren(...names.map((name) => make('option', {}, name)));
    this.choices.selectedIndex = chosen;
    this.choices.disabled = names.length < 2;
    this.scrub.max = String(track?.last ?? 0);
    this.seek(0);
  }

  seek(time: number): void {
    if (!this.track) return;
    this.time = clamp(time, 0, this.track.last);
    this.scrub.valueAsNumber = this.frame;
    element('frame').textContent = `${this.frame} / ${this.track.last}`;
    element('caption').textContent = this.track.captionAt(this.frame);
  }

  pause(): void {
    cancelAnimationFrame(this.running ?? 0);
    this.running = undefined;
    element('play').textContent = 'Play';
  }

  private start(): void {
    const { track } = this;
    if (!track) return;
    if (this.time >= track.last) this.seek(0);
    element('play').textContent = 'Pause';
    let before: number | undefined;
    const tick = (now: number): void => {
      const seconds = Math.min(now - (before ?? now), 250) / 1000;
      before = now;
      this.seek(this.time + seconds * track.rate * Number(byId('speed', HTMLSelectElement).value));
      this.onSeek();
      if (this.time < track.last) this.running = requestAnimationFrame(tick);
      else this.pause();
    };
    this.running = requestAnimationFrame(tick);
  }
}
