// The site in build/web/, driven in a browser.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { unzipSync, zipSync } from 'fflate';
import type { Browser, ElementHandle } from 'puppeteer-core';
import { isFirefox, launch, project, scratch, serve, Tab, tileLevel, wend, write, writePaintedLevel, writeWorld } from './support.ts';

const FREEDOOM = '/usr/share/games/doom/freedoom2.wad';
let browser: Browser;
let tab: Tab;
let site: Awaited<ReturnType<typeof serve>>;
let isShortOfMemory = false;

const done = () => tab.until("document.body.ariaBusy === 'false'");
const busy = () => tab.until("document.body.ariaBusy === 'true'");
/** Does something that starts work, and waits for the end of that. */
async function act(start: () => Promise<unknown>) {
  await tab.value("document.body.ariaBusy = 'soon'");
  await start();
  await done();
}
const press = (selector: string) => act(() => tab.click(selector));
const give = async (input: string, ...files: string[]) => (await tab.page.$(input) as ElementHandle<HTMLInputElement>).uploadFile(...files);
const pick = (...files: string[]) => act(() => give('#files-input', ...files));

function zipOf(name: string, folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => statSync(join(folder, path)).isFile());
  return write(name, zipSync(Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path))]))));
}

async function download(selector: string, name: string) {
  const file = join(scratch, 'downloads', name);
  rmSync(file, { force: true });
  await tab.click(selector);
  for (let wait = 0; wait < 2400 && !(existsSync(file) && statSync(file).size > 0); ++wait) await setTimeout(50);
  return readFileSync(file);
}

before(async () => {
  const stingy = 'WebAssembly.Memory.prototype.grow = () => { throw new RangeError("no more"); };';
  site = await serve(project('build/web'), (path, bytes) =>
    (isShortOfMemory && path === '/worker.js' ? Buffer.concat([Buffer.from(stingy), bytes]) : bytes));
  browser = await launch();
  tab = new Tab(await browser.newPage(), site.address);
});
beforeEach(() => tab.open(site.address));
afterEach(() => {
  assert.deepEqual(tab.complaints.splice(0), []);
  const isOwn = (request: string) => request.startsWith('GET /') && existsSync(project(`build/web${request.slice(4)}`));
  assert.deepEqual(site.requests.splice(0).filter((request) => !isOwn(request)), []);
});
after(() => browser.close());

test('each example gives a report, which a reload brings back', async () => {
  await tab.shows('#welcome', /Nothing is uploaded/);
  for (const [index, outcome] of ['failed', 'passed', 'failed', 'not settled'].entries()) {
    await press(`#examples li:nth-child(${index + 1}) .row`);
    assert.equal(await tab.text('#progress'), outcome);
    await tab.click('#home');
  }
  await press('#examples .row');
  await tab.search('softlock wasted');
  const finding = await tab.text('#finding');
  await tab.page.reload();
  await done();
  assert.equal(await tab.text('#finding'), finding);
  await tab.value('history.go(-2)');
  await tab.until("$('#welcome').offsetHeight > 0");
});

test("a zip gives the command line's report, byte for byte", async () => {
  await pick(zipOf('story.zip', project('examples/story/broken')));
  wend(['check', '.', '--art', '--html', join(scratch, 'native.html')], project('examples/story/broken'));
  assert.equal(String(await download('#save-report', 'report.html')), readFileSync(join(scratch, 'native.html'), 'utf8'));
});

test('a file is dropped', async () => {
  await act(() => tab.value(`(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([${JSON.stringify(tileLevel('S#E'))}], '-<img src=x>é.wend.toml'));
    document.dispatchEvent(Object.defineProperty(new Event('drop', { cancelable: true }), 'dataTransfer', { value: dataTransfer }));
  })()`));
  await tab.shows('#summary', /1 not-completable/);
  await tab.shows('#name', /^-<img src=x>é$/);
});

// Firefox's driver can neither drag from the disk nor fill in a picker of folders.
test('a folder is dropped or picked, and its art is drawn', async () => {
  writePaintedLevel('painted');
  const folder = join(scratch, 'painted');
  const ways = isFirefox ? [() => give('#files-input', join(folder, 'painted.tmx'), join(folder, 'tiles.png'))] : [
    () => give('#folder-input', folder),
    async () => {
      const session = await tab.page.createCDPSession();
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data: { items: [], files: [folder], dragOperationsMask: 1 } });
    }];
  for (const way of ways) {
    await act(way);
    await tab.shows('#summary', /^1 level: 1 completable$/);
    await tab.until("$('[name=art]')");
    assert.deepEqual(await tab.colourAt(tab.cell(0.5, 0.2)), [0, 200, 0]);
  }
});

test("the rules begin as init's draft, and settle a doubt", async () => {
  const yard = write('yard/yard.tmx', readFileSync(project('examples/unsure/yard.tmx')));
  await pick(yard);
  await tab.shows('#verdict', /unknown/);
  await press('#edit');
  wend(['init', 'yard']);
  assert.equal(await tab.value("$('#rules').value"), readFileSync(join(scratch, 'yard/wend.toml'), 'utf8'));
  const retype = async (text: string) => {
    await tab.value("$('#rules').select()");
    await tab.page.type('#rules', text);
    await press('#apply');
  };
  await retype('version = 1\n[[dor]]');
  await tab.shows('#messages', /^wend\.toml:2.*dor/);
  const rules = 'version = 1\n[[door]]\nclass = "Gate"\n';
  await retype(rules);
  await tab.shows('#verdict', /^completable/);
  await tab.shows('#messages', /^$/);
  assert.equal(String(await download('#save-rules', 'wend.toml')), rules);
});

test('start and goal are set by clicking, in different maps, and walked', async () => {
  writeWorld('hamlet', 5);
  await pick(zipOf('hamlet.zip', join(scratch, 'hamlet')));
  for (const [map, x, button] of [['m3', 16.5, 1], ['m2', 17.5, 2]] as const) {
    await tab.search(map);
    await tab.clickAt(tab.cell(x, 4.5));
    await press(`#card button:nth-of-type(${button})`);
  }
  await tab.shows('#ends', /start m3:16,4[^]*goal m2:17,4/);
  await press('#walk');
  await tab.shows('#verdict', /completable\s+walked/);
  await tab.value('report.player.seek(0)');
  const mapAt = (time: string) => tab.value(`report.level.details.maps[report.level.mapAt(report.player.track.bodyAt(${time})[0])].name`);
  assert.deepEqual([await mapAt('0'), await mapAt('report.player.track.last')], ['m3', 'm2']);
  await press('#forget-goal');
  assert.equal(await mapAt('report.player.track.last'), 'm4');
});

test('a start is set by clicking in every kind of space', async () => {
  for (const name of ['cliffs.wend.toml', 'hive.wend.toml', 'outpost.wend.toml', 'pumphouse.wend.toml', 'foundry.amd', 'station/5-decks.wend.toml']) {
    await pick(project(`examples/levels/${name}`));
    await tab.clickAt("report.scene.marks.find((mark) => mark[2] === 'start')");
    await press('#card button');
    await tab.shows('#ends', /^start -?\d/);
    assert.equal(await tab.text('#progress'), 'passed', name);
  }
});

test('a long check shows progress, and can be cancelled', async () => {
  await give('#files-input', FREEDOOM);
  await busy();
  await tab.until("/checking MAP\\d+, \\d+ of 32 done/.test($('#progress').textContent)");
  await press('#cancel');
  await tab.shows('#progress', /^cancelled$/);
  assert.equal(await tab.value('window.report'), undefined);
  await pick(project('examples/levels/keep.wend.toml'));
  await tab.shows('#progress', /^passed$/);
});

test('demos are those of the command line', async () => {
  const corpus = process.env.WEND_CORPUS ?? project('../shared/corpus');
  const maps = ['map01.wad', 'c1m1.wad'].map((name) => write(`doom/${name}`, readFileSync(`${corpus}/doom/freedoom-0.10.1/${name}`)));
  await pick(...maps);
  wend(['walk', ...maps, '--lmp', 'demos']);
  const demos = Object.entries(unzipSync(await download('#save-demos', 'demos.zip')));
  assert.deepEqual(demos.map(([name]) => name).sort(), ['E1M1.lmp', 'MAP01.lmp']);
  for (const [name, bytes] of demos) assert.deepEqual(Buffer.from(bytes), readFileSync(join(scratch, 'demos', name)));
});

test("a bad file, a huge one and a lack of memory give the command line's message, and the page goes on", async () => {
  truncateSync(write('huge.wad', 'PWAD'), 3 * 2 ** 30);
  write('<b>bad.tmx', '<map><layer');
  write('notes.txt', 'no level');
  for (const name of ['huge.wad', '<b>bad.tmx', 'notes.txt']) {
    await pick(join(scratch, name));
    assert.equal(await tab.text('#messages'), wend(['check', name]).stderr.trim());
    await tab.shows('#progress', /input error/);
  }
  await pick(write('torn.zip', 'PK\x03\x04 and no more'));
  await tab.shows('#messages', /torn\.zip: it cannot be read as a zip/);
  isShortOfMemory = true;
  await pick(FREEDOOM);
  isShortOfMemory = false;
  await tab.shows('#messages', /error: .*memory/);
  await pick(project('examples/levels/keep.wend.toml'));
  await tab.shows('#verdict', /^completable/);
  await tab.shows('#messages', /^$/);
});
