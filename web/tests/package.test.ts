// The npm package, installed outside the checkout.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { drivesOf, fromWindows } from '../package/windows.ts';
import { installPackage, project, scratch, wend, write } from './support.ts';

const corpus = process.env.WEND_CORPUS ?? project('../shared/corpus');
let command: string;

function assertSame(...args: string[]) {
  const ours = spawnSync(command, args, { cwd: scratch, encoding: 'utf8', maxBuffer: 1 << 30 });
  const native = wend(args);
  const withoutProgress = (text: string) => text.replace(/^wend: .* s\n/gm, '');
  assert.deepEqual([ours.status, withoutProgress(ours.stderr)], [native.status, withoutProgress(native.stderr)]);
  assert.equal(ours.stdout, native.stdout);
}

before(() => {
  command = installPackage();
  cpSync(project('examples'), join(scratch, 'examples'), { recursive: true });
});

test("it prints the native program's JSON", () => {
  for (const folder of ['levels', 'broken', 'greybox', 'story/sound', 'story/broken', 'unsure']) {
    for (const verb of ['check', 'walk', 'info']) assertSame(verb, `examples/${folder}`, '--format', 'json');
  }
  for (const path of ['tiled', 'ldtk', 'uvtt', 'relics', 'doom/intercep3']) assertSame('check', join(corpus, path), '--format', 'json');
  assertSame('check', join(corpus, 'meshes/nav_test.obj'), '--start=0,0,0', '--goal=10,0,0', '--format', 'json');
  for (const name of readdirSync(project('tests/fuzz/inputs')).filter((each) => /gl/.test(each)))
    assertSame('info', project(`tests/fuzz/inputs/${name}`), '--format', 'json');
});

test('it gives the same errors, and follows links and odd names', () => {
  write('a folder/forêt.tmx', '<map');
  symlinkSync(join(scratch, 'examples/unsure'), join(scratch, 'linked'));
  for (const args of [['check', 'gone.tmx'], ['check', 'a folder'], ['check', 'linked/../linked'], ['chek'], ['--version'], ['check', '--help']])
    assertSame(...args);
});

test('it writes files', () => {
  for (const [program, output] of [[command, 'ours.html'], [project('build/release/bin/wend'), 'native.html']]) {
    for (let again = 0; again < 2; ++again) execFileSync(program, ['walk', 'examples/levels', '--html', output], { cwd: scratch });
  }
  assert.equal(readFileSync(join(scratch, 'ours.html'), 'utf8'), readFileSync(join(scratch, 'native.html'), 'utf8'));
  assert.equal(spawnSync(command, ['check', 'examples/levels', '--html', 'gone/a.html'], { cwd: scratch }).status, 2);
});

test('the module is typed, and rejects with the cause', () => {
  write('use.mts', `import { check, run, walk, WendError, type Verdict } from 'wend';
    declare const console: { log(text: string): void };
    const { passed, levels } = await check('examples/broken/ledge.wend.toml', { failOn: 'warning', budget: 1e6 });
    const verdict: Verdict = levels[0].verdict;
    // @ts-expect-error a walk has no verdict
    const none: unknown = (await walk(['keep.wend.toml'], { cwd: 'examples/levels', straight: true })).levels[0].verdict;
    const error = await check('gone.tmx').catch((caught: unknown) => caught instanceof WendError && caught.errors[0].file);
    console.log(JSON.stringify([passed, verdict, levels[0].findings[0].rule, none, error, (await run(['--version'])).status]));`);
  execFileSync(project('web/node_modules/.bin/tsc'), ['use.mts', '--strict', '--module', 'nodenext', '--target', 'es2022'], { cwd: scratch, stdio: 'inherit' });
  assert.deepEqual(JSON.parse(execFileSync('node', ['use.mjs'], { cwd: scratch, encoding: 'utf8' })),
    [false, 'completable', 'softlock', null, 'gone.tmx', 0]);
});

test("Windows' paths become paths with one root", () => {
  const paths = ['c:\\game\\a.tmx', '--html=D:\\out\\r.html', 'maps\\a.tmx', '--start=a:3,4'].map(fromWindows);
  assert.deepEqual(paths, ['/C:/game/a.tmx', '--html=/D:/out/r.html', 'maps/a.tmx', '--start=a:3,4']);
  assert.deepEqual([...drivesOf(paths)], ['C:', 'D:']);
});
