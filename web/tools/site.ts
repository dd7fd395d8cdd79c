// Makes the static site, in build/web/.

import { copyFile, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { zipSync } from 'fflate';
import { EXAMPLES } from '../site/examples.ts';
import { licences } from './licences.ts';

const site = '../build/web';
await rm(site, { recursive: true, force: true });
await mkdir(`${site}/examples`, { recursive: true });
await build({
  entryPoints: ['site/main.ts', 'site/worker.ts', 'site/site.css'],
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  outdir: site,
});
await copyFile('site/index.html', `${site}/index.html`);
// Some servers do not know that .mjs is JavaScript.
await copyFile('../build/wasm/bin/wend_page.mjs', `${site}/wend_page.js`);
await copyFile('../build/wasm/bin/wend_page.wasm', `${site}/wend_page.wasm`);
await writeFile(`${site}/LICENSES.txt`, await licences({ fflate: 'node_modules/fflate/LICENSE' }));

for (const { name, folder } of EXAMPLES) {
  const files: Record<string, Uint8Array> = {};
  for (const path of (await readdir(`../examples/${folder}`, { recursive: true })).sort()) {
    const file = `../examples/${folder}/${path}`;
    if ((await stat(file)).isFile()) files[`${name}/${path}`] = await readFile(file);
  }
  await writeFile(`${site}/examples/${name}.zip`, zipSync(files, { mtime: '2000-01-01' }));
}
console.log('build/web/');
