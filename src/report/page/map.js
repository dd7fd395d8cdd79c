// The map: a canvas that pans and zooms. What stands still is painted once on a backdrop, which is
// only stretched while the view moves if painting it is slow.

const UNIT = 64;

const SIDE_ON = ['platform', 'ladder', 'hazard', 'water', 'spring'];

const LAYERS = {
  geometry: { label: 'Geometry', parts: ['wall', 'line', 'outline', 'barrier', 'zone', ...SIDE_ON] },
  web: { label: 'Web', parts: ['link', 'doubt', 'node', 'leg', 'severed', 'arc'], hint: 'The ways that wend derived' },
  reached: { label: 'Reached', parts: ['reached'], hint: 'A player gets here and can still finish' },
  doubted: { label: 'In doubt', parts: ['doubted'], hint: 'Only a step that may not work leads here' },
  risky: { label: 'Risky', parts: ['risky'], hint: 'A player who gets here is stuck in some states' },
  trapped: { label: 'Trapped', parts: ['trapped'], hint: 'A player who gets here is always stuck' },
  unreached: { label: 'Unreachable', parts: ['unreached'], hint: 'No player gets here' },
  things: { label: 'Things', parts: [] },
};

// Name: colour, width, dashes.
const STROKES = {
  outline: ['outline', 0.8], line: ['line', 2], barrier: ['barrier', 1.5], leg: ['web', 0.5],
  severed: ['error', 1.2, [4, 3]], doubt: ['web', 1, [2, 4]], link: ['web', 1.2], node: ['web', 6],
  zone: ['warp', 1.2, [5, 4]], platform: ['barrier', 2.5], ladder: ['barrier', 1.2, [2, 2]],
  hazard: ['error', 2], water: ['accent', 1.2, [6, 2]], spring: ['warp', 2.5], arc: ['web', 0.8],
};

const disc = (r, x = 0) => `M${x - r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

// Each part of a symbol: outline, fill, stroke, width. The least important are painted first.
const SYMBOLS = Object.fromEntries(Object.entries({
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
}).map(([name, parts]) => [name, parts.map(([path, ...look]) => [new Path2D(path), ...look])]));

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function paintSymbol(pen, name) {
  for (const [path, fill, stroke, width] of SYMBOLS[name]) {
    if (fill) {
      pen.fillStyle = fill;
      pen.fill(path);
    }
    if (stroke) {
      pen.strokeStyle = stroke;
      pen.lineWidth = width;
      pen.stroke(path);
    }
  }
}

class Palette {
  constructor() {
    this.style = getComputedStyle(document.documentElement);
    this.colours = new Map();
  }

  colour(name) {
    if (!this.colours.has(name)) this.colours.set(name, this.style.getPropertyValue(`--${name}`).trim());
    return this.colours.get(name);
  }

  // Stripes for trapped, dashes for risky and dots for unreached, which keep their size on screen.
  fill(pen, name) {
    const hatch = this.colour(`${name}-hatch`);
    if (!hatch) return this.colour(name);
    const tile = new OffscreenCanvas(8, 8);
    const brush = tile.getContext('2d');
    brush.fillStyle = this.colour(name);
    brush.fillRect(0, 0, 8, 8);
    brush.strokeStyle = hatch;
    brush.lineWidth = name === 'risky' ? 1 : 2;
    brush.stroke(new Path2D({ trapped: 'M-2 2l4-4M0 8l8-8M6 10l4-4', risky: 'M2 4.5h4' }[name] ?? 'M3 4h2'));
    const pattern = pen.createPattern(tile, 'repeat');
    pattern.setTransform(pen.getTransform().inverse().scale(devicePixelRatio));
    return pattern;
  }
}

class MapView {
  constructor(canvas) {
    this.canvas = canvas;
    this.backdrop = document.createElement('canvas');
    this.palette = new Palette();
    this.shown = new Set(Object.keys(LAYERS).filter((layer) => layer !== 'web'));
    // The point at the middle of the canvas, and the pixels to one of the drawing's units.
    this.view = { x: 0, y: 0, scale: 1 };
    // Paints whatever changes often, over the backdrop.
    this.overlay = () => {};
    this.listen();
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  load(drawing) {
    const paths = (all) => Object.fromEntries(Object.entries(all).map(([name, path]) => [name, new Path2D(path)]));
    const order = Object.keys(SYMBOLS);
    drawing.marks.sort((a, b) => order.indexOf(a[2]) - order.indexOf(b[2]));
    this.drawing = { ...drawing, fills: paths(drawing.fills), strokes: paths(drawing.strokes) };
    this.fitted = true;
    this.resize();
  }

  has(layer) {
    const { fills, strokes, marks } = this.drawing;
    return layer === 'things' ? marks.length > 0 : LAYERS[layer].parts.some((part) => part in fills || part in strokes);
  }

  resize() {
    if (!this.drawing) return;
    this.width = Math.max(this.canvas.clientWidth, 1);
    this.height = Math.max(this.canvas.clientHeight, 1);
    for (const canvas of [this.canvas, this.backdrop]) {
      canvas.width = Math.round(this.width * devicePixelRatio);
      canvas.height = Math.round(this.height * devicePixelRatio);
    }
    if (this.fitted) this.fit();
    this.repaint();
  }

  get wholeScale() {
    const [width, height] = this.drawing.size;
    return clamp(Math.min((this.width - 56) / (width + 1), (this.height - 56) / (height + 1)), 1e-6, 1);
  }

  fit() {
    const [width, height] = this.drawing.size;
    this.look({ x: width / 2, y: height / 2, scale: this.wholeScale });
    this.fitted = true;
  }

  goTo([x, y]) {
    this.look({ x, y, scale: Math.max(this.view.scale, 14 / UNIT) });
  }

  // Moves only if the point is near the edge or beyond it.
  keepInSight([x, y]) {
    const [left, top] = this.onScreen([x, y]);
    if (Math.min(left, top, this.width - left, this.height - top) < 24) this.look({ ...this.view, x, y });
  }

  pan(dx, dy) {
    const { x, y, scale } = this.view;
    this.look({ x: x - dx / scale, y: y - dy / scale, scale });
  }

  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const { x, y, scale } = this.view;
    const next = clamp(scale * factor, this.wholeScale / 2, 4);
    const shift = 1 / scale - 1 / next;
    this.look({ x: x + (left - this.width / 2) * shift, y: y + (top - this.height / 2) * shift, scale: next });
  }

  look(view) {
    this.view = view;
    this.fitted = false;
    clearTimeout(this.settling);
    if (this.paintTime > 8) this.settling = setTimeout(() => this.repaint(), 150);
    else this.painted = null;
    this.refresh();
  }

  onScreen([x, y]) {
    const { view } = this;
    return [(x - view.x) * view.scale + this.width / 2, (y - view.y) * view.scale + this.height / 2];
  }

  // Sets a pen to the drawing's own coordinates.
  enter(pen) {
    const [left, top] = this.onScreen([0, 0]);
    pen.transform(this.view.scale, 0, 0, this.view.scale, left, top);
  }

  // How large symbols are: smaller from afar, so that they do not bury the floor.
  get emphasis() {
    return clamp(this.view.scale * UNIT / 16, 0.45, 1.8);
  }

  markAt(left, top) {
    if (!this.shown.has('things')) return undefined;
    return this.drawing.marks.findLast((mark) => {
      const [x, y] = this.onScreen(mark);
      return Math.hypot(x - left, y - top) < 3 + 7 * this.emphasis;
    });
  }

  listen() {
    const { canvas } = this;
    const fingers = new Map();
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    canvas.addEventListener('lostpointercapture', (event) => fingers.delete(event.pointerId));
    canvas.addEventListener('pointermove', ({ pointerId, offsetX, offsetY }) => {
      if (!fingers.has(pointerId)) return;
      const [x, y] = fingers.get(pointerId);
      const other = [...fingers].find(([id]) => id !== pointerId)?.[1];
      const reach = (left, top) => Math.max(Math.hypot(left - other[0], top - other[1]), 1);
      if (other) this.zoom(reach(offsetX, offsetY) / reach(x, y), ...other);
      else this.pan(offsetX - x, offsetY - y);
      fingers.set(pointerId, [offsetX, offsetY]);
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
    }, { passive: false });
    canvas.addEventListener('keydown', (event) => {
      const act = {
        ArrowLeft: () => this.pan(60, 0), ArrowRight: () => this.pan(-60, 0),
        ArrowUp: () => this.pan(0, 60), ArrowDown: () => this.pan(0, -60),
        '+': () => this.zoom(1.5), '=': () => this.zoom(1.5), '-': () => this.zoom(1 / 1.5),
        0: () => this.fit(),
      }[event.key];
      if (!act || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      act();
    });
  }

  repaint() {
    this.painted = null;
    this.refresh();
  }

  refresh() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      if (this.drawing) this.paint();
    });
  }

  blank(canvas) {
    const pen = canvas.getContext('2d', { willReadFrequently: canvas === this.backdrop });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = this.palette.colour('void');
    pen.fillRect(0, 0, this.width, this.height);
    pen.lineCap = pen.lineJoin = 'round';
    return pen;
  }

  paint() {
    if (!this.painted) {
      const began = performance.now();
      const pen = this.blank(this.backdrop);
      this.paintGround(pen);
      this.paintDetail(pen);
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
    this.overlay(pen);
  }

  shows(part) {
    return [...this.shown].some((layer) => LAYERS[layer].parts.includes(part));
  }

  paintGround(pen) {
    const { fills, strokes } = this.drawing;
    const { scale } = this.view;
    pen.save();
    this.enter(pen);
    for (const name of ['unsolved', 'unreached', 'reached', 'doubted', 'risky', 'trapped', 'wall']) {
      if (!fills[name] || (name === 'wall' && !this.shows(name))) continue;
      pen.fillStyle = this.palette.fill(pen, this.shows(name) ? name : 'unsolved');
      pen.fill(fills[name]);
      // A hairline hides the cracks that rounding leaves between pieces of floor.
      pen.strokeStyle = pen.fillStyle;
      pen.lineWidth = 0.5 / scale;
      if (name === 'reached' && scale > 0.1) pen.stroke(fills[name]);
    }
    for (const [name, [colour, width, dashes = []]] of Object.entries(STROKES)) {
      if (!strokes[name] || !this.shows(name)) continue;
      pen.strokeStyle = this.palette.colour(colour);
      pen.lineWidth = width * Math.max(this.emphasis, 0.5) / scale;
      pen.setLineDash(dashes.map((dash) => dash / scale));
      pen.stroke(strokes[name]);
    }
    pen.restore();
  }

  paintDetail(pen) {
    if (!this.shown.has('things')) return;
    const { arrows, marks } = this.drawing;
    const size = this.emphasis;
    for (const [x, y, toX, toY, jumps] of arrows) {
      const [from, to] = [this.onScreen([x, y]), this.onScreen([toX, toY])];
      const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
      pen.save();
      pen.translate(...to);
      pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
      pen.strokeStyle = pen.fillStyle = this.palette.colour(jumps ? 'warp' : 'ink');
      pen.lineWidth = 1.4 * size;
      pen.setLineDash(jumps ? [4, 5] : []);
      pen.stroke(new Path2D(`M${-length} 0H${-3 * size}`));
      pen.scale(size, size);
      pen.fill(new Path2D('M1 0l-7 3.5v-7z'));
      pen.restore();
    }
    for (const mark of marks) {
      const [x, y] = this.onScreen(mark);
      if (x < -20 || y < -20 || x > this.width + 20 || y > this.height + 20) continue;
      const least = ['start', 'exit', 'key'].includes(mark[2]) && this.view.scale * UNIT < 8 ? 0.8 : 0;
      pen.save();
      pen.translate(x, y);
      pen.scale(Math.max(size, least), Math.max(size, least));
      paintSymbol(pen, mark[2]);
      pen.restore();
    }
  }

  // Left to the overlay, which puts them over its rings and under its numbers.
  paintNames(pen) {
    if (!this.shown.has('things')) return;
    pen.font = `${clamp(12 * this.emphasis, 10, 13)}px system-ui, sans-serif`;
    pen.strokeStyle = this.palette.colour('void');
    pen.fillStyle = this.palette.colour('ink');
    pen.lineWidth = 3;
    for (const text of this.drawing.texts) {
      pen.strokeText(text[2], ...this.onScreen(text));
      pen.fillText(text[2], ...this.onScreen(text));
    }
  }
}
