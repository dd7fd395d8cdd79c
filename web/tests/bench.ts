// Measures the npm package against the native program, the size of the site, and how long a large
// report takes to open. It fails if a target is missed.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { installPackage, launch, project, scratch, Tab, tileLevel, wend, write, writeWorld } from './support.ts';

function atMost(what: string, measured: number, target: number) {
  console.log(`${measured <= target ? 'met   ' : 'MISSED'} ${what}: ${measured.toFixed(2)} (target: at most ${target})`);
  if (measured > target) process.exitCode = 1;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

function timeFreedoom(program: string) {
  const began = performance.now();
  const wads = [1, 2].map((number) => `/usr/share/games/doom/freedoom${number}.wad`);
  const { stdout } = spawnSync(program, ['check', ...wads, '--format', 'json'], { encoding: 'utf8', maxBuffer: 1 << 30 });
  return { stdout, seconds: (performance.now() - began) / 1000 };
}

const command = installPackage();
const ratios = [1, 2, 3].map(() => {
  const [native, ours] = [timeFreedoom(project('build/release/bin/wend')), timeFreedoom(command)];
  assert.equal(ours.stdout, native.stdout);
  console.log(`both IWADs: ${native.seconds.toFixed(1)} s native, ${ours.seconds.toFixed(1)} s on Node`);
  return ours.seconds / native.seconds;
});
atMost('the npm package, in times the native time', median(ratios), 2.5);

const files = readdirSync(project('build/web'), { recursive: true, encoding: 'utf8' }).map((path) => project(`build/web/${path}`));
atMost('the site under gzip, MB', files.reduce((sum, file) => sum + (statSync(file).isFile() ? gzipSync(readFileSync(file)).length : 0), 0) / 1e6, 3);

writeWorld('one', 1);
writeWorld('joined', 1200);
for (let number = 0; number < 1200; ++number)
  write(`apart/l${number}.wend.toml`, tileLevel(`S${'.'.repeat(18)}E\n${`${'.#'.repeat(10)}\n`.repeat(18)}${'.'.repeat(20)}`));
const names = ['one', 'joined', 'apart'];
for (const name of names) wend(['check', name, '--html', `${name}.html`]);
const browser = await launch();
const tab = new Tab(await browser.newPage());
const times = names.map((): number[] => []);
for (let round = 0; round < 11; ++round) {
  for (const [index, name] of names.entries()) {
    await tab.open(pathToFileURL(join(scratch, `${name}.html`)).href);
    times[index].push(await tab.value('report.viewport.labels && performance.now()'));
  }
}
await browser.close();
const [one, joined, apart] = times.map(median);
console.log(`until the map is painted: ${one.toFixed(0)} ms with one map, ${joined.toFixed(0)} and ${apart.toFixed(0)} with 1,200`);
atMost('1,200 joined maps, in times one', joined / one, 3);
atMost('1,200 levels, in times one', apart / one, 3);
