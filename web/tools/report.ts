// Bundles the report's script. The bundle is committed, so that the native build needs no Node.
// With --check it only says whether that is up to date.

import { readFile, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const file = 'report/bundle/report.js';
const { outputFiles } = await build({
  entryPoints: ['report/main.ts'],
  bundle: true,
  format: 'esm',
  target: 'es2022',
  write: false,
  banner: { js: '// Made from web/report/ by ./dev format. Do not edit.' },
});
const script = outputFiles.map(({ text }) => text).join('');
if (!process.argv.includes('--check')) {
  await writeFile(file, script);
} else if (script !== await readFile(file, 'utf8')) {
  console.error(`web/${file} is out of date; run ./dev format`);
  process.exitCode = 1;
}
