// A canvas that pans and zooms. What stands still is painted once on a backdrop, which is only
// stretched while the view moves if painting it is slow.

import { clamp, distance, middleOf, UNIT, type Box, type Point } from './geometry.ts';
import { Labels } from './labels.ts';
import { Palette, penOf, type Pen } from './palette.ts';

export interface Scene {
  box: Box;
  paint(pen: Pen, viewport: Viewport): void;
  label(labels: Labels, viewport: Viewport): void;
}

/** The point at the middle of the canvas, and the pixels to one of the scene's units. */
interface View {
  x: number;
  y: number;
  scale: number;
}

export class Viewport {
  palette = new Palette();
  view: View = { x: 0, y: 0, scale: 1 };
  width = 1;
  height = 1;
  /** Those of the last frame. */
  labels?: Labels;
  /** Paint what changes often: under the scene's labels, and over them. */
  underlay?: (pen: Pen) => void;
  overlay?: (pen: Pen) => void;
  /** For a click or a tap that was no drag, with its place on screen. */
  onTap?: (at: Point) => void;

  private scene?: Scene;
  private readonly backdrop = document.createElement('canvas');
  /** What the view is to keep filled, until it is moved. */
  private fitted: Box | undefined;
  private painted: View | undefined;
  private paintTime = 0;
  private settling = 0;
  private isPending = false;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.listenToPointers();
    this.listenToKeys();
    new ResizeObserver(() => { this.resize(); }).observe(canvas);
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.fitted = scene.box;
    this.resize();
  }

  fit(box = this.scene?.box): void {
    if (!box) return;
    const [x, y] = middleOf(box);
    this.look({ x, y, scale: this.scaleFor(box) });
    this.fitted = box;
  }

  /** Comes near enough to make a point out, and moves no more than that takes. */
  goTo([x, y]: Point): void {
    const near = 12 / UNIT;
    if (this.view.scale < near) this.look({ x, y, scale: near });
    else this.keepInSight([x, y]);
  }

  keepInSight([x, y]: Point): void {
    const [left, top] = this.onScreen([x, y]);
    if (Math.min(left, top, this.width - left, this.height - top) < 24) this.look({ ...this.view, x, y });
  }

  zoom(factor: number, [left, top]: Point = [this.width / 2, this.height / 2]): void {
    if (!this.scene) return;
    const { x, y, scale } = this.view;
    const next = clamp(scale * factor, this.scaleFor(this.scene.box) / 2, 4);
    const shift = 1 / scale - 1 / next;
    this.look({ x: x + (left - this.width / 2) * shift, y: y + (top - this.height / 2) * shift, scale: next });
  }

  onScreen([x, y]: Point): Point {
    const { view } = this;
    return [(x - view.x) * view.scale + this.width / 2, (y - view.y) * view.scale + this.height / 2];
  }

  inScene([left, top]: Point): Point {
    const { view } = this;
    return [(left - this.width / 2) / view.scale + view.x, (top - this.height / 2) / view.scale + view.y];
  }

  get screen(): Box {
    return [0, 0, this.width, this.height];
  }

  /** How large symbols are: smaller from afar, so that they do not bury the floor. */
  get emphasis(): number {
    return clamp(this.view.scale * UNIT / 16, 0.45, 1.8);
  }

  /** Sets a pen to the scene's own coordinates. */
  enter(pen: Pen): void {
    pen.transform(this.view.scale, 0, 0, this.view.scale, ...this.onScreen([0, 0]));
  }

  repaint(): void {
    this.painted = undefined;
    this.refresh();
  }

  /** Paints again only what lies over the scene. */
  refresh(): void {
    if (this.isPending) return;
    this.isPending = true;
    requestAnimationFrame(() => {
      this.isPending = false;
      if (this.scene) this.paint(this.scene);
    });
  }

  private scaleFor([left, top, right, bottom]: Box): number {
    const scale = Math.min((this.width - 64) / (right - left + 1), (this.height - 64) / (bottom - top + 1));
    return clamp(scale, 1e-6, 1);
  }

  private resize(): void {
    this.width = Math.max(this.canvas.clientWidth, 1);
    this.height = Math.max(this.canvas.clientHeight, 1);
    for (const canvas of [this.canvas, this.backdrop]) {
      canvas.width = Math.round(this.width * devicePixelRatio);
      canvas.height = Math.round(this.height * devicePixelRatio);
    }
    if (this.fitted) this.fit(this.fitted);
    this.repaint();
  }

  private pan(dx: number, dy: number): void {
    const { x, y, scale } = this.view;
    this.look({ x: x - dx / scale, y: y - dy / scale, scale });
  }

  private look(view: View): void {
    this.view = view;
    this.fitted = undefined;
    clearTimeout(this.settling);
    if (this.paintTime > 8) this.settling = window.setTimeout(() => { this.repaint(); }, 150);
    else this.painted = undefined;
    this.refresh();
  }

  private listenToPointers(): void {
    const { canvas } = this;
    const fingers = new Map<number, Point>();
    let travel = 0;
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      travel = fingers.size > 0 ? Infinity : 0;
      fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    canvas.addEventListener('pointerup', (event) => {
      if (travel < 8) this.onTap?.([event.offsetX, event.offsetY]);
    });
    canvas.addEventListener('lostpointercapture', (event) => fingers.delete(event.pointerId));
    canvas.addEventListener('pointermove', ({ pointerId, offsetX, offsetY }) => {
      const [before, now]: [Point | undefined, Point] = [fingers.get(pointerId), [offsetX, offsetY]];
      if (!before) return;
      const other = [...fingers].find(([id]) => id !== pointerId)?.[1];
      travel += distance(before, now);
      if (other) this.zoom(Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1), other);
      else this.pan(now[0] - before[0], now[1] - before[1]);
      fingers.set(pointerId, now);
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), [event.offsetX, event.offsetY]);
    }, { passive: false });
  }

  private listenToKeys(): void {
    const pans: Record<string, Point> =
      { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
    const zooms: Record<string, number> = { '+': 1.5, '=': 1.5, '-': 1 / 1.5 };
    this.canvas.addEventListener('keydown', (event) => {
      const [pan, zoom] = [pans[event.key], zooms[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey || !(pan ?? zoom ?? event.key === '0')) return;
      event.preventDefault();
      if (pan) this.pan(...pan);
      else if (zoom) this.zoom(zoom);
      else this.fit();
    });
  }

  private blank(canvas: HTMLCanvasElement): Pen {
    const pen = penOf(canvas, canvas === this.backdrop);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = this.palette.colour('void');
    pen.fillRect(0, 0, this.width, this.height);
    pen.lineCap = pen.lineJoin = 'round';
    return pen;
  }

  private paint(scene: Scene): void {
    if (!this.painted) {
      const began = performance.now();
      const pen = this.blank(this.backdrop);
      scene.paint(pen, this);
      // Reading a pixel makes the browser finish the work, so that it is timed.
      pen.getImageData(0, 0, 1, 1);
      this.paintTime = performance.now() - began;
      this.painted = this.view;
    }
    const pen = this.blank(this.canvas);
    const stretch = this.view.scale / this.painted.scale;
    const [x, y] = this.onScreen([this.painted.x, this.painted.y]);
    const [width, height] = [this.width * stretch, this.height * stretch];
    pen.drawImage(this.backdrop, x - width / 2, y - height / 2, width, height);
    this.underlay?.(pen);
    this.labels = new Labels(pen, this.palette, this.screen);
    scene.label(this.labels, this);
    this.overlay?.(pen);
  }
}
