// A browser, the native program, and folders of made-up levels.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import puppeteer, { type Page } from 'puppeteer-core';

export const project = (path: string) => resolve(fileURLToPath(import.meta.url), '../../..', path);
export const isFirefox = process.env.WEND_BROWSER?.includes('firefox') ?? false;
export const scratch = mkdtempSync(join(tmpdir(), 'wend-web-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function wend(args: string[], cwd = scratch) {
  return spawnSync(project('build/release/bin/wend'), args, { cwd, encoding: 'utf8', maxBuffer: 1 << 30 });
}

export function write(path: string, content: string | Uint8Array) {
  const file = join(scratch, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

export const tileLevel = (map: string, legend = '') => `version = 1\n[tiles]\nmap = '''\n${map}'''\n[legend]\n${legend}`;

/** Maps that warps join in a binary tree. Every hundredth has an item that is walled in. */
export function writeWorld(folder: string, count: number) {
  for (let number = 0; number < count; ++number) {
    const rows = Array.from({ length: 20 }, (_, y) => [...(y % 19 === 0 ? '#'.repeat(20) : `#${'.'.repeat(18)}#`)]);
    let legend = '';
    [(number - 1) >> 1, 2 * number + 1, 2 * number + 2].forEach((to, index) => {
      if (to < 0 || to >= count) return;
      rows[1][2 + 3 * index] = 'uln'[index];
      legend += `${'uln'[index]} = { class = 'warp', map = 'm${to}', x = 3, y = 3 }\n`;
    });
    for (let y = 6; y < 16; y += 3) rows[y].fill('#', 4 + (number * y) % 5, 12);
    if (number === 0) rows[5][5] = 'S';
    if (number === count - 1) rows[5][6] = 'E';
    if (number % 100 === 7) [rows[18][18], rows[17][18], rows[18][17], rows[17][17]] = '*###';
    write(`${folder}/m${number}.wend.toml`, tileLevel(rows.map((row) => row.join('')).join('\n'), legend));
  }
}

/** `colourAt` gives red, green and blue. */
export function png(width: number, height: number, colourAt: (x: number, y: number) => number[]) {
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    let crc = ~0;
    for (const byte of body) {
      crc ^= byte;
      for (let bit = 0; bit < 8; ++bit) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return Buffer.concat([word(data.length), body, word(~crc)]);
  };
  const rows = Array.from({ length: height }, (_, y) => [0, ...Array.from({ length: width }, (_, x) => colourAt(x, y)).flat()]);
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.of(8, 2, 0, 0, 0)])),
    chunk('IDAT', deflateSync(Buffer.from(rows.flat()))), chunk('IEND', Buffer.of())]);
}

/** Four cells: a green tile, one that is red on its left and blue on its right, that mirrored, and that turned. */
export function writePaintedLevel(folder: string, image = 'tiles.png') {
  write(`${folder}/tiles.png`, png(32, 16, (x) => (x < 16 ? [0, 200, 0] : x < 24 ? [200, 0, 0] : [0, 0, 200])));
  write(`${folder}/painted.tmx`, `<map version="1.10" orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
    <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2"><image source="${image}" width="32" height="16"/></tileset>
    <layer id="1" name="Ground" width="4" height="2"><data encoding="csv">1,2,${0x80000002},${0x20000002},1,1,1,1</data></layer>
    <layer id="2" name="Collision" visible="0" width="4" height="2"><data encoding="csv">0,0,0,0,0,0,0,2</data></layer>
    <objectgroup id="3" name="Things"><object id="1" type="start" x="0" y="16" width="16" height="16"/>
      <object id="2" type="exit" x="32" y="16" width="16" height="16"/></objectgroup></map>`);
}

/** Serves a folder on this machine. `change` may alter a file on its way. */
export async function serve(folder: string, change = (_path: string, bytes: Buffer) => bytes) {
  const types: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const path = request.url === '/' ? '/index.html' : request.url ?? '';
    try {
      const bytes = change(path, readFileSync(join(folder, path)));
      response.writeHead(200, { 'content-type': types[extname(path)] ?? 'application/octet-stream', 'cache-control': 'no-store' }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  server.unref();
  return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, requests };
}

export function launch() {
  const name = process.env.WEND_BROWSER ?? 'chromium';
  const downloads = join(scratch, 'downloads');
  mkdirSync(downloads, { recursive: true });
  return puppeteer.launch({
    browser: isFirefox ? 'firefox' : 'chrome',
    executablePath: execFileSync('sh', ['-c', 'command -v "$0"', name], { encoding: 'utf8' }).trim(),
    ...(isFirefox
      ? { extraPrefsFirefox: { 'browser.download.folderList': 2, 'browser.download.dir': downloads, 'browser.download.useDownloadDir': true } }
      : { downloadBehavior: { policy: 'allow', downloadPath: downloads },
        args: ['--disable-gpu', '--disable-quic', '--disable-component-update', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])] }),
    defaultViewport: { width: 1360, height: 800 },
  });
}

/** A page, and all that it complains of or asks for beyond `home`. */
export class Tab {
  readonly complaints: string[] = [];

  constructor(readonly page: Page, home = 'file:') {
    page.on('console', (message) => this.complaints.push(message.text()));
    page.on('pageerror', (error) => this.complaints.push(String(error)));
    page.on('request', (request) => {
      if (![home, 'data:', 'blob:'].some((start) => request.url().startsWith(start))) this.complaints.push(request.url());
    });
  }

  async open(address: string) {
    await this.page.goto('about:blank');
    await this.page.goto(address);
  }

  /** The value of an expression, once the page has painted. `$` is `document.querySelector`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  value(expression: string): Promise<any> {
    return this.page.evaluate(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))
      .then(() => (($) => (${expression}))((selector) => document.querySelector(selector)))`);
  }

  async until(expression: string) {
    await this.page.waitForFunction(`(($) => (${expression}))((selector) => document.querySelector(selector))`, { timeout: 90_000, polling: 30 });
  }

  text(selector: string): Promise<string> {
    return this.value(`$(${JSON.stringify(selector)}).innerText`);
  }

  async shows(selector: string, pattern: RegExp) {
    assert.match(await this.text(selector), pattern);
  }

  click(selector: string) {
    return this.page.click(selector);
  }

  /** Where on screen the map has a point of its drawing. */
  screenOf(point: string): Promise<[number, number]> {
    return this.value(`((at, box) => [at[0] + box.left, at[1] + box.top])(report.viewport.onScreen(${point}), $('#map').getBoundingClientRect())`);
  }

  /** A place in the tile map that is on show, in cells from its top left corner. */
  cell = (x: number, y: number) => `[report.scene.box[0] + ${64 * x}, report.scene.box[1] + ${64 * y}]`;

  async clickAt(point: string) {
    await this.page.mouse.click(...await this.screenOf(point));
  }

  colourAt(point: string): Promise<number[]> {
    return this.value(`(() => {
      const pen = new OffscreenCanvas(1, 1).getContext('2d');
      pen.drawImage($('#map'), ...report.viewport.onScreen(${point}).map((number) => -Math.round(number)));
      return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
    })()`);
  }

  /** Whether all of an element is in the window, with nothing over its middle. */
  isInSight(selector: string): Promise<boolean> {
    return this.value(`((element, box = element.getBoundingClientRect()) => box.top >= -1 && box.bottom <= innerHeight + 1 && box.height > 0
      && element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2)))($(${JSON.stringify(selector)}))`);
  }

  async search(words: string) {
    await this.page.type('#search', words);
    await this.page.keyboard.press('Enter');
  }
}

/** Installs the npm package in the scratch folder, and gives its command. */
export function installPackage() {
  const [archive] = readdirSync(project('build/package')).filter((name) => name.endsWith('.tgz'));
  write('package.json', '{}');
  execFileSync('npm', ['install', '--offline', '--no-audit', '--no-fund', project(`build/package/${archive}`)], { cwd: scratch });
  return join(scratch, 'node_modules/.bin/wend');
}
