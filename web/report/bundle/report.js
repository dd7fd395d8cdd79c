// Made from web/report/ by ./dev format. Do not edit.

// report/geometry.ts
var UNIT = 64;
var clamp = (value, least2, most) => Math.min(Math.max(value, least2), most);
var distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
var middleOf = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
var gapTo = (box, [x, y]) => Math.max(box[0] - x, x - box[2], box[1] - y, y - box[3]);
var gapBetween = (a, b) => Math.max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]);
function least(items, measure) {
  let [best, lowest] = [-1, Infinity];
  items.forEach((item, index) => {
    const value = measure(item);
    if (value < lowest) [best, lowest] = [index, value];
  });
  return best;
}

// report/data.ts
var Level = class {
  constructor(text) {
    this.text = text;
    this.summary = JSON.parse(text.slice(0, text.indexOf("\n")));
  }
  text;
  summary;
  lines;
  parsed = /* @__PURE__ */ new Map();
  get details() {
    return this.part(1);
  }
  part(line) {
    this.lines ??= this.text.split("\n");
    if (!this.parsed.has(line)) this.parsed.set(line, JSON.parse(this.lines[line] ?? ""));
    return this.parsed.get(line);
  }
  steps(line) {
    return line === null ? [] : this.part(line);
  }
  /** The map that holds a point, or else the nearest. Undefined if the level has no maps. */
  mapAt(point) {
    const index = least(this.details.maps, (map) => gapTo(map.box, point));
    return index < 0 ? void 0 : index;
  }
  sheetOf(map) {
    const { sheets, maps } = this.details;
    return sheets[maps[map ?? -1]?.sheet ?? 0] ?? sheets[0];
  }
  /** "at (3, 1) in cave", or as much of that as there is to say. */
  where({ position, map }) {
    const { maps } = this.details;
    const name = maps.length > 1 ? maps[map ?? -1]?.name : void 0;
    return [position && `at ${position}`, name && `in ${name}`].filter(Boolean).join(" ");
  }
};
function readReport(texts) {
  let images;
  return {
    levels: texts("levels").join("").split("\n--\n").slice(0, -1).map((text) => new Level(text)),
    ...JSON.parse(texts("run").join("")),
    images: () => images ??= JSON.parse(texts("images").join(""))
  };
}

// report/dom.ts
function make(tag, properties = {}, ...children) {
  const element2 = Object.assign(document.createElement(tag), properties);
  element2.append(...children);
  return element2;
}
function byId(id, type) {
  const element2 = document.getElementById(id);
  if (!(element2 instanceof type)) throw new Error(`the page has no ${id}`);
  return element2;
}
var element = (id) => byId(id, HTMLElement);
var span = (className, ...children) => make("span", { className }, ...children);
var sign = (kind, text) => span(`sign ${kind}`, text);
var row = (onclick, ...children) => make("button", { className: "row", onclick }, ...children);
var counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
var LongList = class _LongList {
  constructor(list) {
    this.list = list;
  }
  list;
  static chunk = 60;
  count = 0;
  rowAt = () => make("span");
  watcher = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) this.extendTo(this.list.children.length);
  }, { rootMargin: "400px" });
  show(count, rowAt) {
    this.count = count;
    this.rowAt = rowAt;
    this.list.replaceChildren();
    this.list.scrollTop = 0;
    this.extendTo(0);
  }
  /** Marks one row, or with -1 none. Only the list is scrolled to it, and never the page. */
  mark(index) {
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (index >= this.list.children.length) this.extendTo(index);
    const item = this.list.children[index];
    if (!item) return;
    item.firstElementChild?.setAttribute("aria-current", "true");
    const [outer, inner] = [this.list.getBoundingClientRect(), item.getBoundingClientRect()];
    this.list.scrollTop += Math.max(inner.bottom - outer.bottom, 0) + Math.min(inner.top - outer.top, 0);
  }
  extendTo(index) {
    this.watcher.disconnect();
    const end = Math.min(index + _LongList.chunk, this.count);
    for (let next = this.list.children.length; next < end; ++next)
      this.list.append(make("li", {}, this.rowAt(next)));
    if (end < this.count && this.list.lastElementChild) this.watcher.observe(this.list.lastElementChild);
  }
};

// report/address.ts
var ORDINALS = ["finding", "doubt", "step", "play"];
function uniqueNames(choices) {
  const uses = /* @__PURE__ */ new Map();
  for (const name of choices.flat()) uses.set(name, (uses.get(name) ?? 0) + 1);
  return choices.map((names, index) => names.find((name) => uses.get(name) === 1) ?? `${names[0] ?? ""} (${index + 1})`);
}
var Addresses = class {
  constructor(levels) {
    this.levels = levels;
    this.names = uniqueNames(levels.map(({ summary: { name, file } }) => [name, `${name} in ${file}`]));
  }
  levels;
  /** By level: its name, or what tells it from others of that name. */
  names;
  /** Undefined if the address names no level. One that is only a level's name will do. */
  read(hash) {
    const fields = new URLSearchParams(hash.slice(1));
    const named = this.names.indexOf(fields.get("level") ?? "");
    const level = named >= 0 ? named : this.levels.findIndex(({ summary }) => `#${encodeURIComponent(summary.name)}` === hash);
    if (level < 0) return void 0;
    const whole = (name, first) => {
      const value = Number(fields.get(name) ?? NaN) - first;
      return Number.isInteger(value) && value >= 0 ? value : void 0;
    };
    const map = this.mapNames(level).indexOf(fields.get("map") ?? "");
    const place = { level, map: map < 0 ? void 0 : map, frame: whole("frame", 0) };
    for (const name of ORDINALS) place[name] = whole(name, 1);
    return place;
  }
  /** Keeps the fields of `hash` that are not the report's. */
  write(place, hash) {
    const fields = new URLSearchParams(hash.includes("=") ? hash.slice(1) : "");
    const maps = this.mapNames(place.level);
    const put = (name, value) => {
      fields.delete(name);
      if (value !== void 0) fields.set(name, String(value));
    };
    put("level", this.names[place.level]);
    put("map", maps.length > 1 ? maps[place.map ?? -1] : void 0);
    for (const name of ORDINALS) put(name, place[name] === void 0 ? void 0 : place[name] + 1);
    put("frame", place.frame);
    return `#${fields.toString()}`;
  }
  mapNames(level) {
    return uniqueNames(this.levels[level]?.details.maps.map(({ name }) => [name]) ?? []);
  }
};

// report/palette.ts
var disc = (r, x = 0) => `M${x - r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
var SYMBOLS = {
  ice: [["M-5 1L1-5M-2 5L5-2", null, "#2a9fd6", 1.5]],
  block: [["M-6-6h12v12h-12zl12 12M6-6l-12 12", "#d9b98a", "#4a2a10", 1.2]],
  item: [["M0-6L5 0L0 6L-5 0z", "#0e9384", "#fff", 1]],
  door: [["M-6.5-6.5h13v13h-13z", "#9c6030", "#f3dcc5", 1], ["M0-3v6", null, "#fff", 2]],
  switch: [["M0-7L7 5H-7z", "#d1459b", "#fff", 1]],
  warp: [[disc(5.5), "#fff", "#8a4cc4", 2.5], [disc(1.5), "#8a4cc4"]],
  place: [[disc(4.5), "#f5c211", "#1c2430", 1.5]],
  hidden: [[disc(8), null, "#9a62d0", 2]],
  key: [
    ["M-1 0h8v4M3 0v3", null, "#4d3400", 4],
    ["M-1 0h8v4M3 0v3", null, "#f5c211", 2],
    [disc(3.8, -3.5), "#f5c211", "#4d3400", 1.2],
    [disc(1, -3.5), "#4d3400"]
  ],
  exit: [["M-7-7h14v14h-14z", "#fff", "#888", 1], ["M-7-7h7v14h7v-7h-14z", "#111"]],
  start: [[disc(6.5), "#0b63ce", "#fff", 2]]
};
var OUTLINES = new Map(Object.values(SYMBOLS).flat().map(([path]) => [path, new Path2D(path)]));
var RANKS = Object.keys(SYMBOLS);
var HATCHES = { trapped: "M-2 2l4-4M0 8l8-8M6 10l4-4", risky: "M2 4.5h4" };
var rankOf = (symbol) => RANKS.indexOf(symbol);
function paintSymbol(pen, name) {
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
function penOf(canvas, willReadFrequently = false) {
  const pen = canvas.getContext("2d", { willReadFrequently });
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}
var Palette = class {
  style = getComputedStyle(document.documentElement);
  colours = /* @__PURE__ */ new Map();
  colour(name) {
    const colour = this.colours.get(name) ?? this.style.getPropertyValue(`--${name}`).trim();
    this.colours.set(name, colour);
    return colour;
  }
  /** Stripes for trapped, dashes for risky and dots for unreached, which keep their size on screen. */
  fill(pen, name) {
    const hatch = this.colour(`${name}-hatch`);
    if (!hatch) return this.colour(name);
    const tile = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
    const brush = penOf(tile, true);
    brush.fillStyle = this.colour(name);
    brush.fillRect(0, 0, 8, 8);
    brush.strokeStyle = hatch;
    brush.lineWidth = name === "risky" ? 1 : 2;
    brush.stroke(new Path2D(HATCHES[name] ?? "M3 4h2"));
    const pattern = pen.createPattern(tile, "repeat");
    pattern?.setTransform(pen.getTransform().inverse().scale(devicePixelRatio));
    return pattern ?? this.colour(name);
  }
};

// report/art.ts
var LONGEST_SIDE = 4096;
function withoutColour(image, colour) {
  const canvas = make("canvas", { width: image.width, height: image.height });
  const pen = penOf(canvas, true);
  pen.drawImage(image, 0, 0);
  const pixels = pen.getImageData(0, 0, image.width, image.height);
  const view = new DataView(pixels.data.buffer);
  const unwanted = parseInt(colour.replace("#", ""), 16);
  for (let at = 0; at < view.byteLength; at += 4) {
    if (view.getUint32(at) >>> 8 === unwanted) view.setUint32(at, 0);
  }
  pen.putImageData(pixels, 0, 0);
  return canvas;
}
async function decode(address, transparent) {
  if (address === void 0) return void 0;
  const image = make("img", { src: address });
  const isSound = await image.decode().then(() => true, () => false);
  if (!isSound) return void 0;
  return transparent ? withoutColour(image, transparent) : image;
}
async function paintArt(art, box, files) {
  const images = await Promise.all(art.images.map(([file, transparent]) => decode(files[file], transparent)));
  if (!images.some(Boolean)) return void 0;
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  const finest = art.stamps.reduce((most, stamp) => Math.max(most, stamp[3] / Math.hypot(stamp[5], stamp[6])), 0);
  const scale = Math.min(finest, LONGEST_SIDE / Math.max(width, height));
  const canvas = make("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const pen = penOf(canvas, true);
  pen.imageSmoothingEnabled = false;
  let [x, y] = [-box[0], -box[1]];
  for (let i = 0; i < art.sprites.length; i += 3) {
    const [dx = 0, dy = 0, number = -1] = art.sprites.slice(i, i + 3);
    [x, y] = [x + dx, y + dy];
    const stamp = art.stamps[number];
    const image = images[stamp?.[0] ?? -1];
    if (!stamp || !image) continue;
    const [, left, top, across, down, a, b, c, d, opacity] = stamp;
    pen.setTransform(a * scale, b * scale, c * scale, d * scale, x * scale, y * scale);
    pen.globalAlpha = opacity;
    pen.drawImage(image, left, top, across, down, 0, 0, 1, 1);
  }
  return canvas;
}

// report/layers.ts
var SIDE_ON = ["platform", "ladder", "hazard", "water", "spring"];
var LAYERS = {
  art: { label: "Art", parts: ["images"], hint: "The game's own tiles" },
  geometry: { label: "Geometry", parts: ["wall", "line", "outline", "barrier", "zone", ...SIDE_ON] },
  web: { label: "Web", parts: ["link", "doubt", "node", "leg", "severed", "arc"], hint: "The ways that wend derived" },
  reached: { label: "Reached", parts: ["reached"], hint: "A player gets here and can still finish" },
  doubted: { label: "In doubt", parts: ["doubted"], hint: "Only a step that may not work leads here" },
  risky: { label: "Risky", parts: ["risky"], hint: "A player who gets here is stuck in some states" },
  trapped: { label: "Trapped", parts: ["trapped"], hint: "A player who gets here is always stuck" },
  unreached: { label: "Unreachable", parts: ["unreached"], hint: "No player gets here" },
  things: { label: "Things", parts: ["marks"] }
};
function swatch(paint) {
  const canvas = make("canvas", { width: 18 * devicePixelRatio, height: 18 * devicePixelRatio });
  const pen = penOf(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(9, 9);
  paint(pen);
  return canvas;
}
var Layers = class {
  constructor(onChange) {
    this.onChange = onChange;
  }
  onChange;
  /** What the reader has switched, by layer. */
  chosen = /* @__PURE__ */ new Map();
  /** A web that a level draws for itself is on at first. One that only joins its nodes is off. */
  shows(part) {
    const layer = Object.keys(LAYERS).find((name) => LAYERS[name]?.parts.includes(part)) ?? "";
    return this.chosen.get(layer) ?? !["link", "doubt", "node"].includes(part);
  }
  list(parts, symbols, palette) {
    element("layers").replaceChildren(...Object.entries(LAYERS).flatMap(([name, layer]) => {
      const part = layer.parts.find((each) => parts.has(each));
      if (part === void 0) return [];
      const box = make("input", { type: "checkbox", name, checked: this.shows(part) });
      box.onchange = () => {
        this.chosen.set(name, box.checked);
        this.onChange();
      };
      const sample = part !== name ? [] : [swatch((pen) => {
        pen.fillStyle = palette.fill(pen, name);
        pen.fillRect(-9, -9, 18, 18);
      })];
      return [make("label", { title: layer.hint ?? "" }, box, ...sample, layer.label)];
    }));
    element("key").replaceChildren(
      ...symbols.map((name) => span("", swatch((pen) => {
        paintSymbol(pen, name);
      }), name))
    );
  }
};

// report/overview.ts
var [PITCH_X, PITCH_Y] = [150, 100];
var STATES = { error: "has an error", warning: "has a warning", reached: "reached", unreached: "not reached", unsolved: "not judged" };
function statesOf(level) {
  const { maps, findings } = level.details;
  const states = maps.map((map) => map.state);
  for (const { map, severity } of findings.toReversed()) {
    if (map !== void 0 && (severity === "error" || severity === "warning")) states[map] = severity;
  }
  return states;
}
function linksOf(level) {
  const { maps, links, sheets } = level.details;
  const bySheet = sheets.map(() => []);
  const touching = [];
  maps.forEach(({ sheet, box }, index) => {
    for (const [other, its] of bySheet[sheet] ?? []) {
      if (gapBetween(box, its) <= 0) touching.push([index, other], [other, index]);
    }
    bySheet[sheet]?.push([index, box]);
  });
  return [...links, ...touching];
}
var Lattice = class {
  taken = /* @__PURE__ */ new Set();
  /** Takes the free cell that is nearest to a point, on the first ring round it that has one. */
  takeNear(point) {
    const [column, line] = [Math.round(point[0]), Math.round(point[1])];
    for (let ring = 0; ; ++ring) {
      let best;
      for (let y = line - ring; y <= line + ring; ++y) {
        for (let x = column - ring; x <= column + ring; x += Math.abs(y - line) === ring ? 1 : 2 * ring) {
          if (!this.taken.has(y * 65536 + x) && (!best || distance([x, y], point) < distance(best, point))) best = [x, y];
        }
      }
      if (!best) continue;
      this.taken.add(best[1] * 65536 + best[0]);
      return best;
    }
  }
};
function titlesOf(names) {
  const prefix = /^[^\s_-]+[\s_-]/.exec(names[names.length >> 1] ?? "")?.[0] ?? "";
  const isShared = names.length > 8 && names.filter((name) => name.startsWith(prefix)).length > 0.8 * names.length;
  return names.map((name) => isShared && prefix !== "" && name.startsWith(prefix) ? `\u2026${name.slice(prefix.length)}` : name);
}
function layOut(count, links) {
  const neighbours = Array.from({ length: count }, () => /* @__PURE__ */ new Set());
  for (const [from, to] of links) {
    neighbours[from]?.add(to);
    neighbours[to]?.add(from);
  }
  const lattice = new Lattice();
  const points = /* @__PURE__ */ new Map();
  const byDegree = [...neighbours.entries()].sort((a, b) => b[1].size - a[1].size);
  for (const [first] of byDegree) {
    const queue = new Set(points.has(first) ? [] : [first]);
    for (const map of queue) {
      const near = [...neighbours[map] ?? []].flatMap((other) => points.has(other) ? [points.get(other) ?? [0, 0]] : []);
      const mean = (axis) => near.reduce((sum, point) => sum + point[axis], 0) / Math.max(near.length, 1) * 0.995;
      points.set(map, lattice.takeNear([mean(0), mean(1)]));
      for (const other of neighbours[map] ?? []) queue.add(other);
    }
  }
  return neighbours.map((_, map) => {
    const [x, y] = points.get(map) ?? [0, 0];
    return [(x + (y & 1) / 2) * PITCH_X, y * PITCH_Y];
  });
}
function paintNode(pen, palette, state, [x, y], radius) {
  pen.beginPath();
  if (state === "error") pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else if (state !== "warning") pen.arc(x, y, radius * 0.85, 0, 2 * Math.PI);
  else for (const [dx = 0, dy = 0] of [[0, -1.1], [1.1, 0.9], [-1.1, 0.9]]) pen.lineTo(x + dx * radius, y + dy * radius);
  pen.closePath();
  pen.fillStyle = palette.colour({ error: "error", warning: "warning", reached: "web", unreached: "void", unsolved: "outline" }[state]);
  pen.strokeStyle = palette.colour(state === "unreached" ? "faint" : "void");
  pen.lineWidth = 1.5;
  pen.fill();
  pen.stroke();
}
var Overview = class {
  box;
  points;
  links;
  states;
  titles;
  /** Maps, in the order in which their titles get room. */
  byWeight;
  constructor(level) {
    this.titles = titlesOf(level.details.maps.map(({ name }) => name));
    this.links = linksOf(level);
    this.states = statesOf(level);
    this.points = layOut(this.states.length, this.links);
    const [xs, ys] = [this.points.map(([x]) => x), this.points.map(([, y]) => y)];
    this.box = [Math.min(...xs) - 50, Math.min(...ys) - 10, Math.max(...xs) + 50, Math.max(...ys) + 20];
    const weights = this.states.map((state) => state === "error" ? 2e6 : state === "warning" ? 1e6 : 0);
    for (const [from] of this.links) weights[from] = (weights[from] ?? 0) + 1;
    this.byWeight = [...weights.entries()].sort((a, b) => b[1] - a[1]).map(([map]) => map);
  }
  mapAt(at, viewport) {
    const off = (point) => distance(viewport.onScreen(point), at);
    const nearest = least(this.points, off);
    const titled = viewport.labels?.placed.some(({ box }) => gapTo(box, at) <= 0) ?? false;
    return off(this.points[nearest] ?? [Infinity, 0]) < (titled ? 80 : 20) ? nearest : void 0;
  }
  listKey(palette) {
    element("layers").replaceChildren();
    element("key").replaceChildren(...Object.entries(STATES).flatMap(([state, words]) => {
      const known = this.states.find((each) => each === state);
      return known ? [span("", swatch((pen) => {
        paintNode(pen, palette, known, [0, 0], 6);
      }), words)] : [];
    }), span("", "An arrow marks a link that leads one way only."));
  }
  paint(pen, viewport) {
    const spots = this.points.map((point) => viewport.onScreen(point));
    const radius = this.radius(viewport);
    const known = new Set(this.links.map(([from, to]) => from * spots.length + to));
    pen.beginPath();
    for (const [a, b] of this.links) {
      const [from, to] = [spots[a], spots[b]];
      const isMutual = known.has(b * spots.length + a);
      if (!from || !to || isMutual && b < a) continue;
      pen.moveTo(...from);
      const bow = [(from[0] + to[0]) / 2 + (to[1] - from[1]) / 8, (from[1] + to[1]) / 2 - (to[0] - from[0]) / 8];
      pen.quadraticCurveTo(...bow, ...to);
      if (isMutual) continue;
      const angle = Math.atan2(bow[1] - to[1], bow[0] - to[0]);
      const back = (far, turn) => [to[0] + far * Math.cos(angle + turn), to[1] + far * Math.sin(angle + turn)];
      pen.moveTo(...back(2.4 * radius, 0.25));
      pen.lineTo(...back(1.3 * radius, 0));
      pen.lineTo(...back(2.4 * radius, -0.25));
    }
    pen.strokeStyle = viewport.palette.colour("outline");
    pen.lineWidth = clamp(2 * viewport.view.scale, 0.4, 1.4);
    pen.stroke();
    for (const map of this.byWeight.toReversed()) {
      const [spot, state] = [spots[map], this.states[map]];
      if (!spot || !state || gapTo(viewport.screen, spot) > 20) continue;
      paintNode(pen, viewport.palette, state, spot, state === "error" ? Math.max(radius, 5) : radius);
    }
  }
  label(labels, viewport) {
    const widest = Math.max(PITCH_X * viewport.view.scale - 8, 110);
    const most = viewport.view.scale < 0.3 ? 24 : Infinity;
    for (const map of this.byWeight) {
      if (labels.placed.length >= most) return;
      const [x, y] = viewport.onScreen(this.points[map] ?? [0, 0]);
      if (gapTo(viewport.screen, [x, y]) > 0) continue;
      labels.put(this.titles[map] ?? "", [x, y + this.radius(viewport) + 1], { share: 0.5, widest, bold: this.states[map] === "error" });
    }
  }
  radius(viewport) {
    return clamp(16 * viewport.view.scale, 2.5, 8);
  }
};

// report/positions.ts
function placeIn({ origin, axes, staggers }, [a, b]) {
  const along = (axis) => origin[axis] + a * axes[0][axis] + b * axes[1][axis] + Math.abs(a % 2) * staggers[0][axis] + Math.abs(b % 2) * staggers[1][axis];
  return [along(0), along(1)];
}
function coordinatesIn({ origin, axes: [u, v] }, point) {
  const [x, y] = [point[0] - origin[0], point[1] - origin[1]];
  const area = u[0] * v[1] - u[1] * v[0];
  return [(x * v[1] - y * v[0]) / area, (y * u[0] - x * u[1]) / area];
}
function positionAt(level, point) {
  const map = level.mapAt(point);
  const { anchors, panes } = level.part(level.sheetOf(map).drawing);
  if (level.details.dimensions === 3) {
    const anchor = anchors[least(anchors, ([x, y]) => distance([x, y], point))];
    if (!anchor || distance([anchor[0], anchor[1]], point) > 4 * UNIT) return void 0;
    return { numbers: anchor.slice(2), map, at: [anchor[0], anchor[1]] };
  }
  const pane = panes.find(({ index }) => index === (map ?? 0));
  if (!pane || gapTo(pane.box, point) > 0) return void 0;
  const rough = coordinatesIn(pane, point);
  if (map === void 0) {
    const digits = Math.hypot(...pane.axes[0]) > UNIT / 8 ? 2 : 0;
    return { numbers: rough.map((number) => Number(number.toFixed(digits)) + 0), map, at: point };
  }
  const cells = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [Math.round(rough[0]) + dx, Math.round(rough[1]) + dy]));
  const cell = cells[least(cells, (each) => distance(placeIn(pane, each), point))] ?? rough;
  return { numbers: [...cell], map, at: placeIn(pane, cell) };
}
var whereIs = (level, { numbers, map }) => level.where({ position: `(${numbers.join(", ")})`, ...map === void 0 ? {} : { map } });

// report/sheet.ts
var FILLS = ["unsolved", "unreached", "reached", "doubted", "risky", "trapped", "wall"];
var TINTS = { unreached: 0.5, doubted: 0.6, risky: 0.55, trapped: 0.65 };
var STROKES = {
  outline: ["outline", 0.8],
  line: ["line", 2],
  barrier: ["barrier", 1.5],
  leg: ["web", 0.5],
  severed: ["error", 1.2, [4, 3]],
  doubt: ["web", 1, [2, 4]],
  link: ["web", 1.2],
  node: ["web", 6],
  zone: ["warp", 1.2, [5, 4]],
  platform: ["barrier", 2.5],
  ladder: ["barrier", 1.2, [2, 2]],
  hazard: ["error", 2],
  water: ["accent", 1.2, [6, 2]],
  spring: ["warp", 2.5],
  arc: ["web", 0.8]
};
var pointOf = ([x, y]) => [x, y];
var SheetScene = class {
  constructor(level, sheet, layers) {
    this.level = level;
    this.sheet = sheet;
    this.layers = layers;
    this.box = sheet.box;
    this.drawing = level.part(sheet.drawing);
    this.marks = this.drawing.marks.toSorted((a, b) => rankOf(a[2]) - rankOf(b[2]));
    this.paths = new Map(Object.entries({ ...this.drawing.fills, ...this.drawing.strokes }).map(([name, path]) => [name, new Path2D(path)]));
  }
  level;
  sheet;
  layers;
  box;
  /** The most important last. */
  marks;
  art;
  drawing;
  paths;
  /** What it has, as `Layers` names them. */
  get parts() {
    return /* @__PURE__ */ new Set([...this.paths.keys(), ...this.marks.length > 0 ? ["marks"] : [], ...this.art ? ["images"] : []]);
  }
  get symbols() {
    return [...new Set(this.marks.map((mark) => mark[2]))].reverse();
  }
  /** `slack` is in pixels, beyond the symbol itself. */
  markAt(at, viewport, slack) {
    if (!this.layers.shows("marks")) return void 0;
    let [nearest, reach] = [void 0, slack + 7 * viewport.emphasis];
    for (const mark of this.marks) {
      const off = distance(viewport.onScreen(pointOf(mark)), at);
      if (off <= reach) [nearest, reach] = [mark, off];
    }
    return nearest;
  }
  paint(pen, viewport) {
    pen.save();
    viewport.enter(pen);
    this.paintGround(pen, viewport);
    this.paintLines(pen, viewport);
    pen.restore();
    if (!this.layers.shows("marks")) return;
    this.paintArrows(pen, viewport);
    this.paintMarks(pen, viewport);
  }
  label(labels, viewport) {
    const { maps, sheets } = this.level.details;
    const here = maps.filter((map) => sheets[map.sheet] === this.sheet);
    for (const { name, box } of here.length > 1 ? here : []) {
      const [left, top] = viewport.onScreen([box[0], box[1]]);
      labels.put(name, [left + 3, top + 2], { widest: Math.max((box[2] - box[0]) * viewport.view.scale - 6, 70), bold: true });
    }
    for (const [x, y, text] of this.layers.shows("marks") ? this.drawing.texts : []) {
      const [left, foot] = viewport.onScreen([x, y]);
      labels.put(text, [left, foot - 11]);
    }
  }
  paintGround(pen, { palette, view: { scale } }) {
    const art = this.layers.shows("images") ? this.art : void 0;
    const [left, top, right, bottom] = this.box;
    if (art) {
      pen.imageSmoothingEnabled = (right - left) * scale * devicePixelRatio < 2 * art.width;
      pen.drawImage(art, left, top, right - left, bottom - top);
    }
    for (const name of FILLS) {
      const path = this.paths.get(name);
      const isShown = this.layers.shows(name);
      if (!path || !isShown && (art !== void 0 || name === "wall")) continue;
      pen.globalAlpha = art ? TINTS[name] ?? 0 : 1;
      pen.strokeStyle = pen.fillStyle = palette.fill(pen, isShown ? name : "unsolved");
      pen.fill(path);
      pen.lineWidth = 0.5 / scale;
      if (name === "reached" && scale > 0.1) pen.stroke(path);
    }
    pen.globalAlpha = 1;
  }
  paintLines(pen, { palette, emphasis, view: { scale } }) {
    for (const [name, [colour, width, dashes = []]] of Object.entries(STROKES)) {
      const path = this.paths.get(name);
      if (!path || !this.layers.shows(name)) continue;
      pen.strokeStyle = palette.colour(colour);
      pen.lineWidth = width * Math.max(emphasis, 0.5) / scale;
      pen.setLineDash(dashes.map((dash) => dash / scale));
      pen.stroke(path);
    }
  }
  paintArrows(pen, viewport) {
    const size = viewport.emphasis;
    for (const [x, y, toX, toY, warps] of this.drawing.arrows) {
      const [from, to] = [viewport.onScreen([x, y]), viewport.onScreen([toX, toY])];
      pen.save();
      pen.translate(...to);
      pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
      pen.strokeStyle = pen.fillStyle = viewport.palette.colour(warps ? "warp" : "ink");
      pen.lineWidth = 1.4 * size;
      pen.setLineDash(warps ? [4, 5] : []);
      pen.stroke(new Path2D(`M${-distance(from, to)} 0H${-3 * size}`));
      pen.scale(size, size);
      pen.fill(new Path2D("M1 0l-7 3.5v-7z"));
      pen.restore();
    }
  }
  paintMarks(pen, viewport) {
    const isFar = viewport.view.scale * UNIT < 8;
    for (const mark of this.marks) {
      const at = viewport.onScreen(pointOf(mark));
      if (gapTo(viewport.screen, at) > 20) continue;
      const size = Math.max(viewport.emphasis, isFar && ["start", "exit", "key"].includes(mark[2]) ? 0.8 : 0);
      pen.save();
      pen.translate(...at);
      pen.scale(size, size);
      paintSymbol(pen, mark[2]);
      pen.restore();
    }
  }
};

// report/inspector.ts
var Inspector = class {
  constructor(viewport, host, actions) {
    this.viewport = viewport;
    this.host = host;
    this.actions = actions;
    const { canvas } = viewport;
    viewport.onTap = (at) => {
      this.tap(at);
    };
    canvas.onpointerleave = () => {
      element("tip").hidden = true;
    };
    canvas.onpointermove = ({ offsetX, offsetY, buttons }) => {
      this.hover([offsetX, offsetY], buttons !== 0);
    };
    canvas.onkeydown = ({ key, ctrlKey, metaKey }) => {
      const move = { n: 1, p: -1 }[key.toLowerCase()];
      if (ctrlKey || metaKey) return;
      if (move) this.step(move);
      if (key === "Enter") this.tap([viewport.width / 2, viewport.height / 2]);
      if (key === "Escape") this.clear();
    };
  }
  viewport;
  host;
  actions;
  /** The point that the card is about. */
  picked;
  stepped = -1;
  clear() {
    this.picked = void 0;
    this.stepped = -1;
    element("card").replaceChildren();
    element("tip").hidden = true;
    this.viewport.refresh();
  }
  /** Shows the card for a point of the sheet, and for the symbol there. */
  pick(point, mark) {
    const { level } = this.host;
    const position = level && positionAt(level, point);
    if (!level || !position && !mark) {
      this.clear();
      return;
    }
    this.picked = mark ? point : position?.at;
    const button = (label, onclick) => make("button", { onclick }, label);
    const landing = mark?.[4];
    element("card").replaceChildren(
      make("p", {}, make("b", {}, mark ? this.nameOf(mark) : ""), " ", span("faint", position ? whereIs(level, position) : "")),
      ...landing ? [button("Go there", () => {
        this.host.follow(landing);
      })] : [],
      ...position ? this.actions.map((action) => button(action.label, () => {
        action.run(level, position);
      })) : []
    );
    this.viewport.refresh();
  }
  nameOf([, , symbol, name, landing]) {
    const { level } = this.host;
    const position = level && landing && positionAt(level, landing);
    return (name || symbol) + (position ? `, which leads to ${whereIs(level, position).slice("at ".length)}` : "");
  }
  hover(at, isDragging) {
    const { scene, level } = this.host;
    const mark = scene instanceof SheetScene ? scene.markAt(at, this.viewport, 3) : void 0;
    const map = scene instanceof Overview ? level?.details.maps[scene.mapAt(at, this.viewport) ?? -1] : void 0;
    const tip = element("tip");
    tip.textContent = isDragging ? "" : mark ? this.nameOf(mark) : map?.name ?? "";
    tip.hidden = tip.textContent === "";
    tip.style.left = `${Math.min(at[0] + 12, this.viewport.width - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(at[1] - 10 - tip.offsetHeight, 0)}px`;
  }
  tap(at) {
    const { scene } = this.host;
    if (scene instanceof Overview) {
      const map = scene.mapAt(at, this.viewport);
      if (map !== void 0) this.host.goToMap(map);
      return;
    }
    const mark = scene?.markAt(at, this.viewport, matchMedia("(pointer: coarse)").matches ? 12 : 3);
    this.pick(mark ? pointOf(mark) : this.viewport.inScene(at), mark);
  }
  /** The most important symbols come first. */
  step(move) {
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
};

// report/markers.ts
function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}
function paintRing(pen, viewport, at, kind, isChosen) {
  const { palette, emphasis } = viewport;
  const width = isChosen ? 4.5 : kind === "warning" ? 1.5 : 2.5;
  circle(pen, viewport.onScreen(at), 4 + 10 * emphasis + (isChosen ? 6 : 0));
  pen.strokeStyle = palette.colour("paper");
  pen.lineWidth = width + 2.5;
  pen.stroke();
  pen.strokeStyle = palette.colour(kind === "error" || kind === "accent" ? kind : "warning");
  pen.lineWidth = width;
  pen.setLineDash(kind === "doubt" ? [4, 7] : []);
  pen.stroke();
  pen.setLineDash([]);
}
var NUDGES = [[0, 0], [17, 0], [0, -17], [17, -17], [34, 0]];
function paintStepNumbers(pen, viewport, steps, chosen) {
  const { palette, emphasis } = viewport;
  pen.save();
  pen.font = "bold 10px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.lineWidth = 1;
  const taken = [];
  for (const [index, { at: [at] }] of steps.toSorted((a, b) => Number(a[0] === chosen) - Number(b[0] === chosen))) {
    if (!at) continue;
    const isChosen = index === chosen;
    const [left, top] = viewport.onScreen(at);
    if (gapTo(viewport.screen, [left, top]) > 0) continue;
    const room = NUDGES.map(([dx, dy]) => [left + 5 + 6 * emphasis + dx, top - 5 - 6 * emphasis + dy]).find((point) => isChosen || taken.every((other) => distance(other, point) > 16));
    if (!room) continue;
    taken.push(room);
    circle(pen, room, (isChosen ? 11 : 8.5) + (index >= 99 ? 2.5 : 0));
    pen.fillStyle = palette.colour(isChosen ? "ink" : "paper");
    pen.strokeStyle = palette.colour("ink");
    pen.fill();
    pen.stroke();
    pen.fillStyle = palette.colour(isChosen ? "paper" : "ink");
    pen.fillText(String(index + 1), room[0], room[1] + 3.5);
  }
  pen.restore();
}

// report/markup.ts
var MARKUP = `
<header>
  <h1>wend</h1>
  <p id="summary"></p>
  <div id="finder">
    <input id="search" type="search" placeholder="Find a level, map or finding" autocomplete="off"
      role="combobox" aria-label="Search" aria-controls="results" aria-expanded="false" aria-keyshortcuts="/">
    <ul id="results" role="listbox" aria-label="Results" hidden></ul>
  </div>
  <button id="theme" aria-label="Switch between light and dark" title="Light or dark">&#9680;</button>
  <details id="unused" hidden><summary class="sign error"></summary><ul id="errors"></ul></details>
</header>
<nav aria-label="Levels and maps">
  <section id="level-list">
    <h3><span>Levels</span><label><input id="only-faulty" type="checkbox"> with problems</label></h3>
    <ul id="levels"></ul>
  </section>
  <section id="map-list">
    <h3><span id="maps-head"></span></h3>
    <ul id="maps"></ul>
  </section>
</nav>
<main>
  <div id="toolbar">
    <button id="overview">Overview</button>
    <b id="map-name"></b>
    <div id="layers" role="group" aria-label="Layers"></div>
  </div>
  <div id="stage">
    <canvas id="map" tabindex="0" role="application" aria-roledescription="map"
      aria-label="Arrow keys pan, plus and minus zoom, and 0 shows it all.
        N and P go through the symbols, and Enter picks the middle."></canvas>
    <div id="zoom">
      <button id="zoom-in" aria-label="Zoom in">+</button>
      <button id="zoom-out" aria-label="Zoom out">&minus;</button>
      <button id="fit" aria-label="Show it all">Fit</button>
    </div>
    <p id="tip" hidden></p>
    <div id="card" role="status"></div>
  </div>
  <div id="key"></div>
  <div id="player" hidden>
    <button id="previous" aria-label="Previous step">Previous</button>
    <button id="play">Play</button>
    <button id="next" aria-label="Next step">Next</button>
    <input id="scrub" type="range" min="0" value="0" aria-label="Frame">
    <output id="frame" aria-live="off"></output>
    <select id="speed" aria-label="Speed">
      <option value="0.25">&frac14;&times;</option>
      <option value="1" selected>1&times;</option>
      <option value="4">4&times;</option>
      <option value="16">16&times;</option>
    </select>
    <select id="plays" aria-label="What to play"></select>
    <p id="caption"></p>
  </div>
</main>
<aside>
  <section id="about">
    <h2 id="name"></h2>
    <p id="file" class="faint"></p>
    <p id="verdict"></p>
    <dl id="notes"></dl>
    <section id="open">
      <h3>What would settle it</h3>
      <ul id="doubts"></ul>
      <ul id="remedies"></ul>
    </section>
    <h3 id="findings-head"></h3>
    <div id="filters" role="group" aria-label="Filters"></div>
    <div id="findings"></div>
    <section id="baseline">
      <h3>Stale in the baseline</h3>
      <ul id="stale" class="faint"></ul>
    </section>
  </section>
  <section id="chosen" hidden>
    <div class="buttons">
      <button id="back">&larr; All findings</button>
      <button id="earlier" aria-label="Previous finding">&uarr;</button>
      <button id="later" aria-label="Next finding">&darr;</button>
    </div>
    <div id="finding" tabindex="-1"></div>
  </section>
  <section id="way">
    <h3 id="way-head"></h3>
    <ol id="steps"></ol>
  </section>
</aside>`;

// report/signs.ts
function verdictSigns({ verdict, cutShort, walked }) {
  return [
    sign({ "completable": "good", "unknown": "unknown", "not-completable": "error" }[verdict], verdict),
    ...cutShort ? [sign("unknown", "search cut short")] : [],
    ...walked === false ? [sign("error", "not walked")] : []
  ];
}
function tallySigns({ errors, warnings }) {
  return [
    ...errors > 0 ? [sign("error", counted(errors, "error"))] : [],
    ...warnings > 0 ? [sign("warning", counted(warnings, "warning"))] : []
  ];
}
var placeLine = (where, source) => make("span", { className: "faint place", title: source }, [where, source.split("/").at(-1)].filter(Boolean).join(" \xB7 "));
var needsALook = ({ verdict, cutShort, walked, errors, warnings }) => verdict !== "completable" || cutShort || walked === false || errors + warnings > 0;

// report/navigation.ts
function summarise({ levels, errors }) {
  const total = (count) => levels.reduce((sum, { summary }) => sum + Number(count(summary)), 0);
  const verdicts = ["completable", "not-completable", "unknown"].flatMap((verdict) => {
    const count = total((summary) => summary.verdict === verdict);
    return count > 0 ? [`${count.toLocaleString("en")} ${verdict}`] : [];
  });
  const cutShort = total((summary) => summary.cutShort);
  const notWalked = total((summary) => summary.walked === false);
  element("summary").replaceChildren(
    span("", [counted(levels.length, "level"), verdicts.join(", ")].filter(Boolean).join(": ")),
    ...tallySigns({ errors: total((summary) => summary.errors), warnings: total((summary) => summary.warnings) }),
    ...cutShort > 0 ? [sign("unknown", `search cut short in ${counted(cutShort, "level")}`)] : [],
    ...notWalked > 0 ? [sign("error", `${counted(notWalked, "level")} not walked`)] : []
  );
  const unused = byId("unused", HTMLDetailsElement);
  unused.hidden = errors.length === 0;
  unused.open = errors.length <= 3 || levels.length === 0;
  unused.firstElementChild?.append(`${counted(errors.length, "input error")}: not everything could be used`);
  new LongList(element("errors")).show(errors.length, (index) => span("", errors[index] ?? ""));
}
var Navigation = class {
  constructor(levels, names, go) {
    this.levels = levels;
    this.names = names;
    this.go = go;
    element("level-list").hidden = levels.length < 2;
    element("only-faulty").onchange = () => {
      this.listLevels();
    };
    this.listLevels();
  }
  levels;
  names;
  go;
  levelList = new LongList(element("levels"));
  mapList = new LongList(element("maps"));
  listedLevels = [];
  listedMaps = [];
  current = -1;
  showLevel(index, level) {
    this.current = index;
    this.levelList.mark(this.listedLevels.indexOf(index));
    const { maps } = level.details;
    const states = statesOf(level);
    const collator = new Intl.Collator("en", { numeric: true });
    const weight = (map) => ["warning", "error"].indexOf(states[map] ?? "");
    this.listedMaps = [...maps.keys()].sort((a, b) => weight(b) - weight(a) || collator.compare(maps[a]?.name ?? "", maps[b]?.name ?? ""));
    element("map-list").hidden = maps.length < 2;
    element("maps-head").textContent = counted(maps.length, "map");
    this.mapList.show(maps.length, (position) => {
      const map = this.listedMaps[position] ?? 0;
      const state = states[map] ?? "reached";
      return row(
        () => {
          this.go({ level: index, map });
        },
        make("b", {}, maps[map]?.name ?? ""),
        ...state === "reached" || state === "unsolved" ? [] : [sign(state, state === "unreached" ? "not reached" : state)]
      );
    });
  }
  showMap(map) {
    this.mapList.mark(this.listedMaps.indexOf(map ?? -1));
  }
  listLevels() {
    const isChoosy = byId("only-faulty", HTMLInputElement).checked;
    const listed = [...this.levels.entries()].filter(([, { summary }]) => !isChoosy || needsALook(summary));
    this.listedLevels = listed.map(([index]) => index);
    this.levelList.show(listed.length, (position) => {
      const [index, level] = listed[position] ?? [0];
      if (!level) return span("");
      const { summary } = level;
      const distinction = (this.names[index] ?? "").slice(summary.name.length).trim().replace(/^in .*\/(?=[^/]*\/)/, "in \u2026/");
      return Object.assign(
        row(
          () => {
            this.go({ level: index });
          },
          make("b", {}, summary.name),
          span("faint place", distinction),
          ...verdictSigns(summary),
          ...tallySigns(summary)
        ),
        { title: summary.file }
      );
    });
    this.levelList.mark(this.listedLevels.indexOf(this.current));
  }
};

// report/panel.ts
var SEVERITIES = ["error", "warning", "known", "waived"];
var MOST_UNFOLDED = 12;
var Panel = class {
  /** `go` is given what changes, within the level. */
  constructor(go, goToStep, stale) {
    this.go = go;
    this.goToStep = goToStep;
    element("baseline").hidden = stale.length === 0;
    new LongList(element("stale")).show(stale.length, (index) => span("", stale[index] ?? ""));
  }
  go;
  goToStep;
  stepList = new LongList(element("steps"));
  doubtList = new LongList(element("doubts"));
  hidden = /* @__PURE__ */ new Set();
  isByMap = false;
  level;
  map;
  /** The findings that pass the filters, as they are listed. */
  listed = [];
  showLevel(level) {
    this.level = level;
    const { summary, details: { notes, doubts, remedies } } = level;
    element("name").textContent = summary.name;
    element("file").textContent = `${summary.file} (${summary.kind})`;
    element("verdict").replaceChildren(...verdictSigns(summary), ...summary.walked ? [sign("good", "walked")] : []);
    element("notes").replaceChildren(...[...new Set(notes.map(([head]) => head))].flatMap((head) => {
      const lines = notes.filter((note) => note[0] === head).map(([, text]) => make("p", {}, text));
      const rest = lines.length > 4 ? [make("details", {}, make("summary", {}, `${lines.length - 3} more`), ...lines.splice(3))] : [];
      return [make("dt", {}, head), make("dd", {}, ...lines, ...rest)];
    }));
    element("open").hidden = doubts.length + remedies.length === 0;
    this.doubtList.show(doubts.length, (doubt) => row(
      () => {
        this.go({ doubt });
      },
      ...doubts.slice(doubt, doubt + 1).flatMap((each) => [sign("unknown", each.text), placeLine(level.where(each), each.source)])
    ));
    element("remedies").replaceChildren(...remedies.map(({ heading, lines }) => make("li", {}, heading, make("pre", {}, lines))));
    this.listFilters(level);
    this.listFindings();
  }
  showMap(map) {
    if (this.map === map) return;
    this.map = map;
    if (this.isByMap && element("chosen").hidden) this.listFindings();
  }
  showDoubt(doubt) {
    this.doubtList.mark(doubt ?? -1);
  }
  showFinding(index, finding) {
    const hadFocus = element("about").contains(document.activeElement);
    element("about").hidden = finding !== void 0;
    element("chosen").hidden = finding === void 0;
    if (!finding) {
      if (this.isByMap) this.listFindings();
      return;
    }
    element("finding").replaceChildren(
      sign(finding.severity, `${finding.severity}: ${finding.rule}`),
      make("p", { className: "message" }, finding.message),
      placeLine(this.level?.where(finding) ?? "", finding.source),
      make("p", { className: "advice" }, finding.advice)
    );
    if (hadFocus) element("finding").focus({ preventScroll: true });
    element("back").onclick = () => {
      this.go({ map: this.map });
    };
    const position = this.listed.indexOf(index ?? -1);
    for (const [id, other] of [["earlier", this.listed[position - 1]], ["later", this.listed[position + 1]]]) {
      byId(id, HTMLButtonElement).disabled = other === void 0;
      element(id).onclick = () => {
        this.go({ finding: other });
      };
    }
  }
  showSteps(heading, steps) {
    element("way").hidden = steps.length === 0;
    element("way-head").textContent = `${heading}, in ${counted(steps.length, "step")}`;
    this.stepList.show(steps.length, (index) => row(
      () => {
        this.goToStep(index);
      },
      make("b", {}, String(index + 1)),
      ...steps.slice(index, index + 1).map((step) => span("", step.text, " ", span("faint", this.whereIs(step))))
    ));
  }
  showStep(step) {
    this.stepList.mark(step ?? -1);
  }
  /** Without the position, if the step's own words end with it. */
  whereIs({ text, position, map }) {
    const isTold = position === void 0 || text.endsWith(position);
    return this.level?.where({ ...isTold ? {} : { position }, ...map === void 0 ? {} : { map } }) ?? "";
  }
  listFilters(level) {
    const { findings, maps } = level.details;
    const filter = (name, words, checked, change) => {
      const box = make("input", { type: "checkbox", name, checked });
      box.onchange = () => {
        change(box.checked);
        this.listFindings();
      };
      return make("label", {}, box, words);
    };
    const present = SEVERITIES.filter((severity) => findings.some((finding) => finding.severity === severity));
    const offered = present.length > 1 ? present : present.filter((severity) => this.hidden.has(severity));
    element("filters").replaceChildren(
      ...offered.map((severity) => filter(severity, severity, !this.hidden.has(severity), (on) => this.hidden[on ? "delete" : "add"](severity))),
      ...maps.length > 1 && findings.length > 0 ? [filter("by-map", "this map only", this.isByMap, (on) => {
        this.isByMap = on;
      })] : []
    );
  }
  listFindings() {
    const { level } = this;
    if (!level) return;
    const { findings, maps } = level.details;
    const groups = /* @__PURE__ */ new Map();
    for (const [index, finding] of findings.entries()) {
      const isElsewhere = this.isByMap && maps.length > 1 && this.map !== void 0 && finding.map !== this.map;
      if (this.hidden.has(finding.severity) || isElsewhere) continue;
      const key = `${finding.severity}: ${finding.rule}`;
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push([index, finding]);
    }
    this.listed = [...groups.values()].flat().map(([index]) => index);
    const shown = this.listed.length < findings.length ? `${this.listed.length} of ` : "";
    element("findings-head").textContent = findings.length > 0 ? shown + counted(findings.length, "finding") : "No findings";
    element("findings").replaceChildren(...[...groups].map(([key, members]) => {
      const list = make("ul");
      new LongList(list).show(members.length, (position) => {
        const [finding, each] = members[position] ?? [];
        return row(
          () => {
            this.go({ finding });
          },
          ...each ? [span("message", each.message), placeLine(level.where(each), each.source)] : []
        );
      });
      return make(
        "details",
        { open: this.listed.length <= MOST_UNFOLDED || groups.size === 1 },
        make("summary", {}, sign(members[0]?.[1].severity ?? "", key), span("faint", ` ${members.length}`)),
        list
      );
    }));
  }
};

// report/player.ts
var Player = class {
  /** `onSeek` is for a change of time that the reader made, and `onChoose` for one of track. */
  constructor(onSeek, onChoose) {
    this.onSeek = onSeek;
    element("play").onclick = () => {
      if (this.running === void 0) this.start();
      else this.pause();
    };
    this.scrub.oninput = () => {
      this.seek(this.scrub.valueAsNumber);
      onSeek();
    };
    this.choices.onchange = () => {
      onChoose(this.choices.selectedIndex);
    };
  }
  onSeek;
  track;
  time = 0;
  running;
  scrub = byId("scrub", HTMLInputElement);
  choices = byId("plays", HTMLSelectElement);
  get frame() {
    return Math.floor(this.time);
  }
  load(track, names, chosen) {
    this.pause();
    this.track = track;
    element("player").hidden = !track;
    this.choices.replaceChildren(...names.map((name) => make("option", {}, name)));
    this.choices.selectedIndex = chosen;
    this.choices.disabled = names.length < 2;
    this.scrub.max = String(track?.last ?? 0);
    this.seek(0);
  }
  seek(time) {
    if (!this.track) return;
    this.time = clamp(time, 0, this.track.last);
    this.scrub.valueAsNumber = this.frame;
    element("frame").textContent = `${this.frame} / ${this.track.last}`;
    element("caption").textContent = this.track.captionAt(this.frame);
  }
  pause() {
    cancelAnimationFrame(this.running ?? 0);
    this.running = void 0;
    element("play").textContent = "Play";
  }
  start() {
    const { track } = this;
    if (!track) return;
    if (this.time >= track.last) this.seek(0);
    element("play").textContent = "Pause";
    let before;
    const tick = (now) => {
      const seconds = Math.min(now - (before ?? now), 250) / 1e3;
      before = now;
      this.seek(this.time + seconds * track.rate * Number(byId("speed", HTMLSelectElement).value));
      this.onSeek();
      if (this.time < track.last) this.running = requestAnimationFrame(tick);
      else this.pause();
    };
    this.running = requestAnimationFrame(tick);
  }
};

// report/search.ts
var MOST_RESULTS = 40;
var folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
function entriesOf(levels, names) {
  return levels.flatMap((level, index) => {
    const { maps, findings } = level.details;
    const name = levels.length > 1 ? names[index] ?? "" : "";
    return [
      { kind: "level", title: level.summary.name, context: level.summary.file, place: { level: index } },
      ...(maps.length > 1 ? maps : []).map((each, map) => ({ kind: "map", title: each.name, context: name, place: { level: index, map } })),
      ...findings.map((each, finding) => ({
        kind: `${each.severity}: ${each.rule}`,
        title: each.message,
        context: [level.where(each), name].filter(Boolean).join(" \xB7 "),
        place: { level: index, finding }
      }))
    ];
  });
}
var Search = class {
  constructor(levels, names, go) {
    this.levels = levels;
    this.names = names;
    this.go = go;
    this.box.oninput = this.box.onfocus = () => {
      this.find();
    };
    this.box.onblur = () => {
      this.open(false);
    };
    this.list.onmousedown = (event) => {
      event.preventDefault();
    };
    this.box.onkeydown = (event) => {
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (move) this.activate((this.active + move + this.found.length) % this.found.length);
      else if (event.key === "Enter") this.choose(this.active);
      else if (event.key === "Escape") this.box.blur();
      else return;
      event.preventDefault();
    };
  }
  levels;
  names;
  go;
  box = byId("search", HTMLInputElement);
  list = element("results");
  index;
  found = [];
  active = 0;
  find() {
    const query = folded(this.box.value).trim();
    this.open(query !== "");
    this.found = [];
    if (query === "") return;
    this.index ??= entriesOf(this.levels, this.names).map((entry) => [entry, folded(entry.title), folded(`${entry.kind} ${entry.title} ${entry.context}`)]);
    const words = query.split(/\s+/);
    const rank = (title) => title === query ? 0 : title.startsWith(query) ? 1 : 2;
    const all = this.index.filter(([, , whole]) => words.every((word) => whole.includes(word))).sort((a, b) => rank(a[1]) - rank(b[1]) || Number(b[0].kind === "map") - Number(a[0].kind === "map"));
    this.found = all.slice(0, MOST_RESULTS).map(([entry]) => entry);
    const more = all.length - this.found.length;
    const remark = all.length === 0 ? "Nothing has those words." : more > 0 ? `${counted(more, "other")}: add a word.` : "";
    this.list.replaceChildren(
      ...this.found.map(({ kind, title, context }, position) => make(
        "li",
        { className: "row", id: `result-${position}`, role: "option", onclick: () => {
          this.choose(position);
        } },
        span("", title),
        span("faint place", [kind, context].filter(Boolean).join(" \xB7 "))
      )),
      ...remark ? [make("li", { className: "row faint", role: "none" }, remark)] : []
    );
    this.activate(0);
  }
  open(isOpen) {
    this.list.hidden = !isOpen;
    this.box.ariaExpanded = String(isOpen);
  }
  activate(position) {
    this.active = position;
    [...this.list.children].forEach((item, index) => {
      item.ariaSelected = String(index === position && index < this.found.length);
    });
    this.list.children[position]?.scrollIntoView({ block: "nearest" });
    this.box.setAttribute("aria-activedescendant", `result-${position}`);
  }
  choose(position) {
    const entry = this.found[position];
    if (!entry) return;
    this.box.value = "";
    this.box.blur();
    this.go(entry.place);
  }
};

// report/theme.ts
function followTheme(button, onChange, signal) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const set = (isDark) => {
    root.dataset["theme"] = isDark ? "dark" : "light";
    onChange();
  };
  system.addEventListener("change", () => {
    set(system.matches);
  }, signal ? { signal } : {});
  button?.addEventListener("click", () => {
    set(root.dataset["theme"] !== "dark");
  });
  set(root.dataset["theme"] === void 0 ? system.matches : root.dataset["theme"] === "dark");
}

// report/tracks.ts
var captionOf = (steps, index) => `${index + 1}. ${steps[index]?.text ?? ""}`;
var Tour = class {
  constructor(steps) {
    this.steps = steps;
    this.last = steps.length;
  }
  steps;
  rate = 0.8;
  last;
  bodyAt(time) {
    return this.steps[Math.floor(time) - 1]?.at ?? [];
  }
  stepAt(frame) {
    return frame > 0 ? frame - 1 : void 0;
  }
  frameOf(step) {
    return step + 1;
  }
  captionAt(frame) {
    return frame > 0 ? captionOf(this.steps, frame - 1) : "";
  }
  paint() {
  }
};
function pointsOf(moves) {
  const points = [];
  for (let i = 0, x = 0, y = 0; i < moves.length; i += 2) {
    x += moves[i] ?? 0;
    y += moves[i + 1] ?? 0;
    points.push([x, y]);
  }
  return points;
}
var Walk = class {
  /** `steps` are those that `play.steps` gives the frames of. */
  constructor(play, steps = []) {
    this.play = play;
    this.steps = steps;
    this.trails = play.trails.map(pointsOf);
    this.landings = new Set(play.landings);
    const [points = []] = this.trails;
    this.last = points.length - 1;
    const walked = points.reduce((sum, point, frame) => sum + (this.landings.has(frame) ? 0 : distance(point, points[frame - 1] ?? point)), 0);
    this.rate = clamp(8 * UNIT * this.last / Math.max(walked, 1), 4, 240);
  }
  play;
  steps;
  last;
  rate;
  trails;
  landings;
  bodyAt(time) {
    const frame = Math.floor(time);
    const part = this.landings.has(frame + 1) ? 0 : time - frame;
    return this.trails.map((points) => {
      const from = points[frame] ?? [0, 0];
      const to = points[frame + 1] ?? from;
      return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part];
    });
  }
  stepAt(frame) {
    const step = this.play.steps?.findLastIndex((at) => at <= frame) ?? -1;
    return step < 0 ? void 0 : step;
  }
  frameOf(step) {
    return this.play.steps?.[step];
  }
  captionAt(frame) {
    if (!this.play.steps) return this.play.decisions.findLast(([at]) => at <= frame)?.[1] ?? "";
    const step = this.stepAt(frame);
    const words = step === void 0 ? `Next: ${captionOf(this.steps, 0)}` : captionOf(this.steps, step);
    return frame < this.last ? words : `${words}. From here the level cannot be finished.`;
  }
  paint(pen, viewport, time, within) {
    const colour = viewport.palette.colour("trail");
    this.bodyAt(time).forEach((body, view) => {
      pen.beginPath();
      let drawn;
      for (const [frame, point] of [...this.trails[view]?.slice(0, time + 1) ?? [], body].entries()) {
        const isHere = gapTo(within, point) <= 3 * UNIT;
        const at = viewport.onScreen(point);
        if (!isHere || !drawn || this.landings.has(frame) && point !== body) pen.moveTo(...at);
        else if (distance(at, drawn) >= 2) pen.lineTo(...at);
        else continue;
        drawn = isHere ? at : void 0;
      }
      pen.strokeStyle = pen.fillStyle = colour;
      pen.lineWidth = Math.max(1.6 * viewport.emphasis, 1);
      pen.stroke();
      if (!drawn) return;
      circle(pen, viewport.onScreen(body), Math.max(4.5 * viewport.emphasis, 5));
      pen.fill();
      pen.strokeStyle = viewport.palette.colour("paper");
      pen.lineWidth = 2;
      pen.stroke();
    });
  }
};

// report/labels.ts
var Labels = class {
  constructor(pen, palette, screen) {
    this.pen = pen;
    this.palette = palette;
    this.screen = screen;
  }
  pen;
  palette;
  screen;
  /** On screen. */
  placed = [];
  /** `share` says where the point is along the top of the words: 0 at their left, 0.5 in the middle. */
  put(words, [x, top], { share = 0, widest = 320, bold = false } = {}) {
    const { pen } = this;
    const isTaken = (box2) => this.placed.some((other) => gapBetween(other.box, box2) < 2);
    const spot = [x, top, x, top + 14];
    if (gapBetween(this.screen, spot) > widest || isTaken(spot)) return;
    pen.font = `${bold ? 600 : 400} 12px system-ui, sans-serif`;
    let text = words;
    const letters = Array.from(words.slice(0, 200));
    for (let half = Math.min(letters.length >> 1, widest >> 3); half > 0 && pen.measureText(text).width > widest; --half)
      text = `${letters.slice(0, half).join("")}\u2026${letters.slice(-half).join("")}`;
    const { width } = pen.measureText(text);
    const box = [x - share * width, top, x + (1 - share) * width, top + 14];
    if (isTaken(box)) return;
    this.placed.push({ text, box });
    pen.strokeStyle = this.palette.colour("void");
    pen.fillStyle = this.palette.colour("ink");
    pen.lineWidth = 3;
    pen.strokeText(text, box[0], top + 11);
    pen.fillText(text, box[0], top + 11);
  }
};

// report/viewport.ts
var Viewport = class {
  constructor(canvas) {
    this.canvas = canvas;
    this.listenToPointers();
    this.listenToKeys();
    new ResizeObserver(() => {
      this.resize();
    }).observe(canvas);
  }
  canvas;
  palette = new Palette();
  view = { x: 0, y: 0, scale: 1 };
  width = 1;
  height = 1;
  /** Those of the last frame. */
  labels;
  /** Paint what changes often: under the scene's labels, and over them. */
  underlay;
  overlay;
  /** For a click or a tap that was no drag, with its place on screen. */
  onTap;
  scene;
  backdrop = document.createElement("canvas");
  /** What the view is to keep filled, until it is moved. */
  fitted;
  painted;
  paintTime = 0;
  settling = 0;
  isPending = false;
  show(scene) {
    this.scene = scene;
    this.fitted = scene.box;
    this.resize();
  }
  fit(box = this.scene?.box) {
    if (!box) return;
    const [x, y] = middleOf(box);
    this.look({ x, y, scale: this.scaleFor(box) });
    this.fitted = box;
  }
  /** Comes near enough to make a point out, and moves no more than that takes. */
  goTo([x, y]) {
    const near = 12 / UNIT;
    if (this.view.scale < near) this.look({ x, y, scale: near });
    else this.keepInSight([x, y]);
  }
  keepInSight([x, y]) {
    const [left, top] = this.onScreen([x, y]);
    if (Math.min(left, top, this.width - left, this.height - top) < 24) this.look({ ...this.view, x, y });
  }
  zoom(factor, [left, top] = [this.width / 2, this.height / 2]) {
    if (!this.scene) return;
    const { x, y, scale } = this.view;
    const next = clamp(scale * factor, this.scaleFor(this.scene.box) / 2, 4);
    const shift = 1 / scale - 1 / next;
    this.look({ x: x + (left - this.width / 2) * shift, y: y + (top - this.height / 2) * shift, scale: next });
  }
  onScreen([x, y]) {
    const { view } = this;
    return [(x - view.x) * view.scale + this.width / 2, (y - view.y) * view.scale + this.height / 2];
  }
  inScene([left, top]) {
    const { view } = this;
    return [(left - this.width / 2) / view.scale + view.x, (top - this.height / 2) / view.scale + view.y];
  }
  get screen() {
    return [0, 0, this.width, this.height];
  }
  /** How large symbols are: smaller from afar, so that they do not bury the floor. */
  get emphasis() {
    return clamp(this.view.scale * UNIT / 16, 0.45, 1.8);
  }
  /** Sets a pen to the scene's own coordinates. */
  enter(pen) {
    pen.transform(this.view.scale, 0, 0, this.view.scale, ...this.onScreen([0, 0]));
  }
  repaint() {
    this.painted = void 0;
    this.refresh();
  }
  /** Paints again only what lies over the scene. */
  refresh() {
    if (this.isPending) return;
    this.isPending = true;
    requestAnimationFrame(() => {
      this.isPending = false;
      if (this.scene) this.paint(this.scene);
    });
  }
  scaleFor([left, top, right, bottom]) {
    const scale = Math.min((this.width - 64) / (right - left + 1), (this.height - 64) / (bottom - top + 1));
    return clamp(scale, 1e-6, 1);
  }
  resize() {
    this.width = Math.max(this.canvas.clientWidth, 1);
    this.height = Math.max(this.canvas.clientHeight, 1);
    for (const canvas of [this.canvas, this.backdrop]) {
      canvas.width = Math.round(this.width * devicePixelRatio);
      canvas.height = Math.round(this.height * devicePixelRatio);
    }
    if (this.fitted) this.fit(this.fitted);
    this.repaint();
  }
  pan(dx, dy) {
    const { x, y, scale } = this.view;
    this.look({ x: x - dx / scale, y: y - dy / scale, scale });
  }
  look(view) {
    this.view = view;
    this.fitted = void 0;
    clearTimeout(this.settling);
    if (this.paintTime > 8) this.settling = window.setTimeout(() => {
      this.repaint();
    }, 150);
    else this.painted = void 0;
    this.refresh();
  }
  listenToPointers() {
    const { canvas } = this;
    const fingers = /* @__PURE__ */ new Map();
    let travel = 0;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      travel = fingers.size > 0 ? Infinity : 0;
      fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (travel < 8) this.onTap?.([event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("lostpointercapture", (event) => fingers.delete(event.pointerId));
    canvas.addEventListener("pointermove", ({ pointerId, offsetX, offsetY }) => {
      const [before, now] = [fingers.get(pointerId), [offsetX, offsetY]];
      if (!before) return;
      const other = [...fingers].find(([id]) => id !== pointerId)?.[1];
      travel += distance(before, now);
      if (other) this.zoom(Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1), other);
      else this.pan(now[0] - before[0], now[1] - before[1]);
      fingers.set(pointerId, now);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 2e-3)), [event.offsetX, event.offsetY]);
    }, { passive: false });
  }
  listenToKeys() {
    const pans = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
    const zooms = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
    this.canvas.addEventListener("keydown", (event) => {
      const [pan, zoom] = [pans[event.key], zooms[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey || !(pan ?? zoom ?? event.key === "0")) return;
      event.preventDefault();
      if (pan) this.pan(...pan);
      else if (zoom) this.zoom(zoom);
      else this.fit();
    });
  }
  blank(canvas) {
    const pen = penOf(canvas, canvas === this.backdrop);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = this.palette.colour("void");
    pen.fillRect(0, 0, this.width, this.height);
    pen.lineCap = pen.lineJoin = "round";
    return pen;
  }
  paint(scene) {
    if (!this.painted) {
      const began = performance.now();
      const pen2 = this.blank(this.backdrop);
      scene.paint(pen2, this);
      pen2.getImageData(0, 0, 1, 1);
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
};

// report/report.ts
var Report = class {
  /** A page holds one report at a time. */
  constructor(root, data2, actions = []) {
    this.data = data2;
    root.innerHTML = MARKUP;
    root.classList.toggle("empty", data2.levels.length === 0);
    const go = (place) => {
      this.go(place);
    };
    this.addresses = new Addresses(data2.levels);
    this.viewport = new Viewport(byId("map", HTMLCanvasElement));
    this.layers = new Layers(() => {
      this.viewport.repaint();
    });
    this.navigation = new Navigation(data2.levels, this.addresses.names, go);
    this.panel = new Panel((place) => {
      go({ level: this.place.level, ...place });
    }, (step) => {
      this.goToStep(step);
    }, data2.stale);
    this.player = new Player(() => {
      this.followPlayer();
    }, (play) => {
      go({ ...this.place, play, frame: void 0 });
    });
    this.inspector = new Inspector(this.viewport, this, actions);
    new Search(data2.levels, this.addresses.names, go);
    summarise(data2);
    this.listen();
    this.showAddress();
  }
  data;
  place = { level: -1 };
  scene;
  viewport;
  player;
  steps = [];
  addresses;
  layers;
  navigation;
  panel;
  inspector;
  overviews = /* @__PURE__ */ new WeakMap();
  lifetime = new AbortController();
  recording = 0;
  get level() {
    return this.data.levels[this.place.level];
  }
  dispose() {
    this.player.pause();
    clearTimeout(this.recording);
    this.lifetime.abort();
  }
  goToMap(map) {
    this.go({ level: this.place.level, map });
  }
  follow(landing) {
    this.goToMap(this.level?.mapAt(landing));
    this.viewport.goTo(landing);
    this.inspector.pick(landing);
    this.viewport.canvas.focus({ preventScroll: true });
  }
  get finding() {
    return this.level?.details.findings[this.place.finding ?? -1];
  }
  listen() {
    const { viewport, lifetime: { signal } } = this;
    followTheme(element("theme"), () => {
      viewport.palette = new Palette();
      this.listLayers();
      viewport.repaint();
    }, signal);
    viewport.underlay = (pen) => {
      this.paintMarkers(pen);
    };
    viewport.overlay = (pen) => {
      paintStepNumbers(pen, viewport, this.inSight(this.steps), this.place.step);
    };
    element("zoom-in").onclick = () => {
      viewport.zoom(1.5);
    };
    element("zoom-out").onclick = () => {
      viewport.zoom(1 / 1.5);
    };
    element("fit").onclick = () => {
      viewport.fit();
    };
    element("overview").onclick = () => {
      this.goToMap(void 0);
    };
    element("previous").onclick = () => {
      this.goToStep((this.place.step ?? 0) - 1);
    };
    element("next").onclick = () => {
      this.goToStep((this.place.step ?? -1) + 1);
    };
    addEventListener("popstate", () => {
      this.showAddress();
    }, { signal });
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement) return;
      event.preventDefault();
      element("search").focus();
    }, { signal });
  }
  /** Without a level in the address, it is the first that has an error or an open question. */
  showAddress() {
    clearTimeout(this.recording);
    const summaries = this.data.levels.map(({ summary }) => summary);
    const level = [
      summaries.findIndex(({ errors, verdict }) => errors > 0 || verdict === "not-completable"),
      summaries.findIndex(({ verdict, cutShort }) => verdict === "unknown" || cutShort)
    ].find((index) => index >= 0) ?? 0;
    if (summaries.length > 0) this.show(this.addresses.read(location.hash) ?? { level });
  }
  go(place) {
    if (this.recording) this.record("replaceState");
    this.show(place);
    this.record("pushState");
    if (this.viewport.canvas.getBoundingClientRect().top < 0) this.viewport.canvas.scrollIntoView({ block: "nearest" });
  }
  record(how) {
    clearTimeout(this.recording);
    this.recording = 0;
    const hash = this.addresses.write(this.place, location.hash);
    if (hash !== location.hash) history[how](null, "", hash);
  }
  goToStep(step) {
    if (!this.steps[step]) return;
    this.player.pause();
    this.show({ ...this.place, step, map: void 0, frame: this.player.track?.frameOf(step) });
    this.record("replaceState");
  }
  followPlayer() {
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
    this.recording ||= window.setTimeout(() => {
      this.record("replaceState");
    }, 400);
  }
  show(place) {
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
      element("caption").textContent = `${(place.step ?? 0) + 1}. ${step.text}`;
    const body = place.frame === void 0 ? void 0 : this.player.track?.bodyAt(place.frame)[0];
    const focus = body ?? (step ?? finding ?? level.details.doubts[place.doubt ?? -1])?.at[0];
    const map = place.map ?? (focus && level.mapAt(focus));
    this.inspector.clear();
    this.showMap(level, map);
    if (focus && level.mapAt(focus) === this.place.map) this.viewport.goTo(focus);
    else this.viewport.fit(level.details.maps[map ?? -1]?.box);
  }
  showLevel(level) {
    this.scene = void 0;
    document.title = `${level.summary.name} - wend report`;
    this.navigation.showLevel(this.place.level, level);
    this.panel.showLevel(level);
    element("overview").hidden = level.details.maps.length < 2;
  }
  /** With a finding that has a way into it, that is all that can be played. */
  showWay(level) {
    const { finding } = this;
    const { plan, plays } = level.details;
    const isWayIn = finding !== void 0 && finding.steps !== null;
    this.steps = level.steps(isWayIn ? finding.steps : finding ? null : plan);
    this.panel.showFinding(this.place.finding, finding);
    this.panel.showSteps(isWayIn ? "The way into it" : "The plan", this.steps);
    const chosen = Math.min(this.place.play ?? 0, plays.length - 1);
    const play = isWayIn ? finding.play : plays[chosen] ?? null;
    const track = play !== null ? new Walk(level.part(play), this.steps) : this.steps.length > 0 ? new Tour(this.steps) : void 0;
    if (isWayIn || play === null) this.player.load(track, [isWayIn ? "The way into it" : "The plan"], 0);
    else this.player.load(track, plays.map((_, index) => plays.length > 1 ? `Walk ${index + 1}` : "The walk"), chosen);
    for (const id of ["previous", "next"]) byId(id, HTMLButtonElement).disabled = this.steps.length === 0;
  }
  showMap(level, wanted) {
    const { maps, sheets } = level.details;
    const map = wanted ?? (maps.length === 1 ? 0 : void 0);
    const name = maps.length < 2 ? "" : maps[map ?? -1]?.name ?? "All maps";
    this.place.map = map;
    if (this.scene && element("map-name").dataset["map"] === String(map)) return;
    Object.assign(element("map-name"), { textContent: name }).dataset["map"] = String(map);
    this.navigation.showMap(map);
    this.panel.showMap(map);
    const sheet = level.sheetOf(map);
    if (map === void 0 && sheets.length > 1) {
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
  async addArt(level, scene) {
    if (scene.sheet.art === null) return;
    scene.art = await paintArt(level.part(scene.sheet.art), scene.box, this.data.images());
    if (scene !== this.scene || this.lifetime.signal.aborted) return;
    this.listLayers();
    this.viewport.repaint();
  }
  listLayers() {
    const { scene, viewport: { palette } } = this;
    if (scene instanceof Overview) scene.listKey(palette);
    else if (scene) this.layers.list(scene.parts, scene.symbols, palette);
  }
  /** Those that are on the sheet on show, each with its index. */
  inSight(all) {
    const { scene } = this;
    if (!(scene instanceof SheetScene)) return [];
    return [...all.entries()].filter(([, { at: [at] }]) => at && gapTo(scene.box, at) <= UNIT);
  }
  paintMarkers(pen) {
    const { viewport, scene, level, place } = this;
    if (!level || !(scene instanceof SheetScene)) return;
    this.player.track?.paint(pen, viewport, this.player.time, scene.box);
    for (const [index, { at }] of this.inSight(level.details.doubts)) {
      for (const point of at) paintRing(pen, viewport, point, "doubt", index === place.doubt);
    }
    for (const [index, { at, severity }] of this.inSight(level.details.findings)) {
      if (index !== place.finding && severity !== "error" && severity !== "warning") continue;
      for (const point of at) paintRing(pen, viewport, point, severity, index === place.finding);
    }
    if (this.inspector.picked) paintRing(pen, viewport, this.inspector.picked, "accent", false);
  }
};

// report/main.ts
var data = readReport((kind) => [...document.querySelectorAll(`script.${kind}`)].map((script) => script.textContent));
Object.assign(window, { report: new Report(element("report"), data) });
