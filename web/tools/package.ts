// Makes the npm package, in build/package/.

import { execFileSync } from 'node:child_process';
import { copyFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { licences } from './licences.ts';

const stage = '../build/wasm/npm';
const version = /^project\(wend VERSION (\S+)/m.exec(await readFile('../CMakeLists.txt', 'utf8'))?.[1];
await rm(stage, { recursive: true, force: true });
await build({
  entryPoints: ['package/command.ts', 'package/index.ts'],
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  outdir: stage,
});
execFileSync('npx', ['tsc', 'package/index.ts', '--declaration', '--emitDeclarationOnly', '--allowImportingTsExtensions', '--strict',
  '--skipLibCheck', '--module', 'nodenext', '--types', 'node', '--outDir', stage], { stdio: 'inherit' });
await writeFile(`${stage}/index.d.ts`, (await readFile(`${stage}/index.d.ts`, 'utf8')).replaceAll('./results.ts', './results.js'));
for (const file of ['wend.mjs', 'wend.wasm']) await copyFile(`../build/wasm/bin/${file}`, `${stage}/${file}`);
await copyFile('package/README.md', `${stage}/README.md`);
await writeFile(`${stage}/LICENSE`, await licences());
await writeFile(`${stage}/package.json`, JSON.stringify({
  name: 'wend',
  version,
  description: 'Checks whether a game level can be finished',
  license: 'MIT',
  type: 'module',
  bin: { wend: 'command.js' },
  exports: { '.': { types: './index.d.ts', default: './index.js' } },
  engines: { node: '>=20' },
}, null, 2));
await mkdir('../build/package', { recursive: true });
const packed = execFileSync('npm', ['pack', '--pack-destination', '../../package', '--loglevel=warn'], { cwd: stage, encoding: 'utf8' });
console.log(`build/package/${packed.trim()}`);
