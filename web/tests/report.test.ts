// The page that `--html` writes, driven in a browser.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'puppeteer-core';
import { isFirefox, launch, project, scratch, Tab, tileLevel, wend, write, writePaintedLevel, writeWorld } from './support.ts';

let browser: Browser;
let tab: Tab;
let reports = 0;

async function show(status: number, ...args: string[]) {
  const file = join(scratch, `report-${++reports}.html`);
  const ran = wend([...args, '--html', file]);
  assert.equal(ran.status, status, ran.stderr + ran.stdout.slice(-300));
  await tab.open(pathToFileURL(file).href);
  return file;
}

const hash = () => tab.value('decodeURIComponent(location.hash)');
const playToTheEnd = async () => {
  await tab.page.select('#speed', '16');
  await tab.click('#play');
  await tab.until('report.player.time === report.player.track.last');
};

before(async () => {
  browser = await launch();
  tab = new Tab(await browser.newPage());
  write('pair/a.wend.toml', tileLevel('SE'));
  write('pair/b.wend.toml', tileLevel('EDgK..S>...#h', "g = {class = 'item', name = '<!--<script>'}\nh = {class = 'item', name = '</script><b>'}"));
  writeWorld('world', 1200);
  writeWorld('hamlet', 12);
});
afterEach(() => assert.deepEqual(tab.complaints.splice(0), []));
after(() => browser.close());

test('what a page complains of is heard', async () => {
  await show(0, 'check', 'pair/a.wend.toml');
  await tab.value("console.error('heard')");
  assert.deepEqual(tab.complaints.splice(0), ['heard']);
});

test('layers and themes change what is painted, and the map pans and zooms', async () => {
  await show(1, 'check', 'pair');
  await tab.shows('#name', /^b$/);
  const floor = tab.cell(5.5, 0.1);
  const reached = await tab.colourAt(floor);
  assert.notDeepEqual(await tab.colourAt(tab.cell(9.5, 0.1)), reached);
  await tab.click('[name=reached]');
  assert.notDeepEqual(await tab.colourAt(floor), reached);
  await tab.click('[name=reached]');
  assert.deepEqual(await tab.colourAt(floor), reached);
  await tab.click('#theme');
  assert.notDeepEqual(await tab.colourAt(floor), reached);

  const { x, scale } = await tab.value('report.viewport.view');
  const { mouse } = tab.page;
  await mouse.move(500, 300);
  await mouse.down();
  await mouse.move(450, 300);
  await mouse.up();
  assert.ok(Math.abs(await tab.value('report.viewport.view.x') - (x + 50 / scale)) < 1e-6);
  await tab.shows('#card', /^$/);
  await mouse.wheel({ deltaY: -200 });
  await tab.until(`report.viewport.view.scale > ${scale}`);
});

test('text from a level stays text, and a finding gives its position', async () => {
  await show(1, 'check', 'pair');
  await tab.click('#findings details:nth-child(2) .row');
  await tab.shows('#finding', /<\/script><b>[^]*at \(12, 0\)/);
  assert.equal(await tab.value("$('#finding b')"), null);
  await tab.search('</script>');
  await tab.shows('#finding', /item-unreachable/);
  await tab.clickAt(tab.cell(2.5, 0.5));
  await tab.shows('#card', /<!--<script>.*at \(2, 0\)/);
});

for (const command of ['check', 'walk']) {
  test(`Play shows the way into a softlock, with captions, after ${command}`, async () => {
    await show(command === 'walk' ? 0 : 1, command, 'pair/b.wend.toml');
    await tab.click('#findings .row');
    await playToTheEnd();
    assert.deepEqual(await tab.value('report.player.track.bodyAt(report.player.time)'), [await tab.value(tab.cell(7.5, 0.5))]);
    await tab.shows('#caption', /1\. cross one-way.*cannot be finished/);
    await tab.shows('#steps [aria-current]', /cross one-way/);
  });
}

test('a walk is played to the exit, and can be scrubbed', async () => {
  await show(0, 'walk', 'pair/b.wend.toml');
  await playToTheEnd();
  await tab.shows('#frame', /^6 \/ 6$/);
  assert.deepEqual(await tab.value('report.player.track.bodyAt(6)'), [await tab.value(tab.cell(0.5, 0.5))]);
  await tab.click('#scrub');
  await tab.shows('#frame', /^3 \/ 6$/);
  await tab.shows('#caption', /<!--<script>/);
});

test('the address brings back the level, map, finding, step and frame', async () => {
  await show(1, 'check', project('examples/story/broken'), 'pair');
  await tab.search('softlock oil');
  const chosen = await hash();
  assert.match(chosen, /^#level=\w+&map=village&finding=\d+$/);
  await tab.click('#next');
  await playToTheEnd();
  await tab.until(`location.hash.endsWith('frame=' + report.player.track.last)`);
  const view = '[Object.entries(report.place).filter(([, index]) => index !== undefined).sort(), ...["#name", "#map-name", "#finding", "#steps [aria-current]", "#frame"].map((id) => $(id)?.textContent)]';
  const [played, seen] = [await hash(), await tab.value(view)];
  assert.match(played, /step=\d+&frame=[1-9]/);
  await tab.page.reload();
  assert.deepEqual(await tab.value(view), seen);
  await tab.click('#levels li:last-child .row');
  assert.notDeepEqual(await tab.value(view), seen);
  await tab.value('history.back()');
  await tab.until('report.place.frame > 0');
  assert.deepEqual([await hash(), await tab.value(view)], [played, seen]);
});

test('levels of one name are told apart, and a name alone is an address', async () => {
  write('one/same.wend.toml', tileLevel('S.E'));
  write('two/same.wend.toml', tileLevel('S..E'));
  const file = await show(0, 'check', 'one', 'two', 'pair/a.wend.toml');
  const second = '#levels .row[title^=two]';
  await tab.shows(second, /in two\/same/);
  await tab.click(second);
  await tab.page.reload();
  await tab.shows('#file', /^two\//);
  await tab.open(`${pathToFileURL(file).href}#a`);
  await tab.shows('#name', /^a$/);
  await tab.open(`${pathToFileURL(file).href}#level=a&finding=99&step=-1&frame=1e9&map=%zz`);
  await tab.shows('#name', /^a$/);
});

test('Next stays under the pointer, and its step stays in sight', async () => {
  const keys = [...Array(40).keys()].map((key) => [String.fromCodePoint(0x4e00 + key), String.fromCodePoint(0x5e00 + key)]);
  write('long.wend.toml', tileLevel(`S${keys.flat().join('')}>.#E`.replace('#E', 'E\n').concat(`${'#'.repeat(81)}#v#\n${'#'.repeat(82)}.#`),
    keys.map(([key, door], n) => `"${key}" = {class = 'key', key = 'k${n}'}\n"${door}" = {class = 'door', key = 'k${n}'}\n`).join('')));
  await show(1, 'check', 'long.wend.toml');
  await tab.click('#findings .row');
  const { x, y } = await tab.value("$('#next').getBoundingClientRect().toJSON()");
  for (let step = 0; step < 45; ++step) await tab.page.mouse.click(x + 8, y + 8);
  await tab.shows('#steps [aria-current] b', /^45$/);
  await tab.shows('#caption', /^45\. /);
  assert.ok(await tab.isInSight('#steps [aria-current]'));
  assert.ok(await tab.isInSight('#finding'));
});

test('among 1,200 maps, any map or finding is two actions away', async () => {
  await show(0, 'check', 'world');
  await tab.shows('#map-name', /All maps/);
  for (const name of ['m1199', 'm11', 'm0']) {
    await tab.search(name);
    assert.equal(await tab.text('#map-name'), name);
    assert.equal(await tab.text('#maps [aria-current] b'), name);
  }
  await tab.search('unreachable m1107');
  await tab.shows('#finding', /at \(18, 18\) in m1107/);
  await tab.shows('#map-name', /^m1107$/);
  await tab.page.type('#search', 'nothing like it');
  await tab.shows('#results', /Nothing has those words/);
});

test('titles in the overview never overprint, and a click opens a map', async () => {
  await show(0, 'check', 'world');
  for (let zoom = 0; zoom < 7; ++zoom) {
    const boxes: number[][] = await tab.value('report.viewport.labels.placed.map(({ box }) => box)');
    assert.ok(boxes.length > 10);
    boxes.forEach((a, i) => assert.ok(boxes.slice(0, i).every((b) => a[0] >= b[2] || b[0] >= a[2] || a[1] >= b[3] || b[1] >= a[3])));
    await tab.click('#zoom-in');
  }
  assert.equal(await tab.value('new Set(report.scene.points.map(String)).size'), 1200);
  await tab.click('#fit');
  await tab.clickAt("report.scene.points[report.level.details.maps.findIndex(({ name }) => name === 'm707')]");
  await tab.shows('#map-name', /^m707$/);
  await tab.click('#overview');
  await tab.shows('#map-name', /All maps/);
});

test('findings are grouped by rule, and filtered', async () => {
  await show(0, 'check', 'world');
  await tab.shows('#findings summary', /warning: item-unreachable 12/);
  await tab.click('[name=by-map]');
  await tab.search('m107');
  await tab.shows('#findings-head', /^1 of 12 findings$/);

  write('waived/a.wend.toml', tileLevel('ES>.#*'));
  write('waived/wend.toml', "version = 1\n[[waiver]]\nrule = 'softlock'\nreason = 'Meant.'");
  await show(0, 'check', 'waived');
  await tab.shows('#findings', /item-unreachable[^]*waived: softlock/);
  await tab.click('#filters [name=waived]');
  assert.doesNotMatch(await tab.text('#findings'), /softlock/);
});

test('a warp says where it leads and goes there, by pointer and by keyboard', async () => {
  await show(0, 'check', 'hamlet');
  await tab.search('m1');
  await tab.page.mouse.move(...await tab.screenOf(tab.cell(5.5, 1.5)));
  await tab.shows('#tip', /leads to \(3, 3\) in m3$/);
  await tab.clickAt(tab.cell(5.5, 1.5));
  await tab.click('#card button');
  await tab.shows('#map-name', /^m3$/);
  await tab.shows('#card', /at \(3, 3\) in m3/);

  const heard = new Set<string>();
  for (let symbol = 0; symbol < 3; ++symbol) {
    await tab.page.keyboard.press('n');
    heard.add(/leads to .* in (m\d+) at/.exec(await tab.text('#card'))?.[1] ?? '');
  }
  assert.deepEqual([...heard].sort(), ['m1', 'm7', 'm8']);
});

test('a volume shows its body and its findings from above and from the side', async () => {
  await show(0, 'walk', project('examples/levels/foundry.amd'));
  const [above, beside] = await tab.value('report.player.track.bodyAt(10)');
  assert.ok(above[0] === beside[0] && beside[1] > above[1]);
  await show(1, 'check', project('examples/broken/bad_mine.amd'));
  await tab.search('relic-disconnected');
  await tab.shows('#finding', /at \(-?\d+, -?\d+, -?\d+\)/);
  assert.equal(await tab.value('report.level.details.findings[report.place.finding].at.length'), 2);
});

test('every kind of level is drawn and played, and a click gives a place that it takes as a start', async () => {
  await show(0, 'walk', project('examples/levels'));
  const count = await tab.value("$('#levels').children.length");
  assert.ok(count >= 14);
  for (let level = 1; level <= count; ++level) {
    await tab.click(`#levels li:nth-child(${level}) .row`);
    const file = await tab.value('report.level.summary.file');
    assert.ok(await tab.value("!$('#player').hidden && $('#scrub').max > 0"), file);
    await tab.clickAt('report.player.track.bodyAt(0)[0]');
    const start = /at \(([^)]*)\)$/.exec(await tab.text('#card p'))?.[1].replaceAll(' ', '');
    assert.equal(wend(['route', file, `--from=${start}`, '--to=start']).status, 0, `${file} ${start}`);
  }
});

test('the header tells of files that could not be used', async () => {
  await show(2, 'check', 'pair/a.wend.toml', 'gone.tmx');
  await tab.shows('header', /1 input error[^]*gone\.tmx: no such file/);
  await show(2, 'check', 'gone.tmx');
  await tab.shows('header', /0 levels[^]*gone\.tmx/);
});

test('a walk counts each fault once', async () => {
  for (const path of [project('examples/broken'), write('sealed.wend.toml', tileLevel('S#E#*'))]) {
    await show(1, 'check', path);
    const errors = /\d+ errors?/.exec(await tab.text('#summary'))?.[0];
    await show(1, 'walk', path);
    await tab.shows('#summary', new RegExp(`\\b${errors}[^]*not walked`));
  }
});

test('a doubt leads to its place and offers its lines, and a baseline tells what is stale', async () => {
  write('yard/known.json', JSON.stringify({ wend_baseline: 1, known: [{ file: '<b>old</b>.tmx', map: 'old', rule: 'softlock', subject: 'x' }] }));
  write('yard/yard.tmx', readFileSync(project('examples/unsure/yard.tmx')));
  await show(3, 'check', 'yard', '--baseline', 'yard/known.json');
  await tab.shows('#stale', /<b>old<\/b>/);
  const before = await tab.value("$('#map').toDataURL()");
  await tab.click('#doubts .row');
  assert.match(await hash(), /doubt=1/);
  assert.notEqual(await tab.value("$('#map').toDataURL()"), before);
  await tab.click('#remedies pre');
  assert.match(await tab.value('getSelection().toString()'), /^\[\[\w+\]\]\n/);
  await show(3, 'check', 'pair/a.wend.toml', project('examples/levels/keep.wend.toml'), '--budget', '20');
  await tab.shows('#summary', /search cut short in/);
});

test("the game's own art is drawn, mirrored and turned, only when it is asked for", async () => {
  writePaintedLevel('painted');
  assert.doesNotMatch(readFileSync(await show(0, 'check', 'painted'), 'utf8'), /data:image/);
  await show(0, 'check', 'painted', '--art');
  await tab.until("$('[name=art]')");
  const [green, red, blue] = [[0, 200, 0], [200, 0, 0], [0, 0, 200]];
  const colours = [];
  for (const x of [0.5, 1.25, 1.75, 2.25, 2.75]) colours.push(await tab.colourAt(tab.cell(x, 0.2)));
  for (const y of [0.25, 0.75]) colours.push(await tab.colourAt(tab.cell(3.25, y)));
  assert.deepEqual(colours, [green, red, blue, blue, red, red, blue]);
  await tab.click('[name=art]');
  assert.notDeepEqual(await tab.colourAt(tab.cell(0.5, 0.2)), green);

  writePaintedLevel('nosy', write('secret.txt', 'a secret that is no image at all'));
  assert.doesNotMatch(readFileSync(await show(0, 'check', 'nosy', '--art'), 'utf8'), /base64|a secret/);
  assert.equal(await tab.value("$('[name=art]')"), null);
});

test('Play shows that it has the focus', async () => {
  await show(1, 'check', 'pair');
  await tab.page.focus('#previous');
  await tab.page.keyboard.press('Tab');
  const { id, outlineStyle, outlineColor, backgroundColor } = await tab.value(
    '(({ outlineStyle, outlineColor, backgroundColor }) => ({ id: document.activeElement.id, outlineStyle, outlineColor, backgroundColor }))'
    + '(getComputedStyle(document.activeElement))');
  assert.deepEqual([id, outlineStyle], ['play', 'solid']);
  assert.notEqual(outlineColor, backgroundColor);
});

test('at phone width the map is in sight whatever is tapped, and a tap names a symbol', async () => {
  await tab.page.setViewport({ width: 390, height: 780, hasTouch: !isFirefox });
  await show(1, 'check', 'hamlet', 'pair');
  assert.ok(await tab.value('document.documentElement.scrollWidth <= innerWidth'));
  // Firefox on a desktop has no touch screen.
  const tap = ([x, y]: number[]) => (isFirefox ? tab.page.mouse.click(x, y) : tab.page.touchscreen.tap(x, y));
  await tab.search('m1');
  for (const selector of ['#findings .row', '#back', '#steps li:last-child .row', '#maps li:last-child .row', '#levels li:last-child .row']) {
    await tab.value(`$(${JSON.stringify(selector)}).scrollIntoView({ block: 'end' })`);
    assert.ok(await tab.isInSight(selector), selector);
    await tap(await tab.value(`((box) => [box.x + box.width / 2, box.y + box.height / 2])($(${JSON.stringify(selector)}).getBoundingClientRect())`));
    assert.ok(await tab.isInSight('#map'), selector);
  }
  await tap(await tab.screenOf('report.scene.marks.at(-1)'));
  await tab.shows('#card', /start at \(/);
  await tab.page.setViewport({ width: 1360, height: 800 });
});
