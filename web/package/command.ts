#!/usr/bin/env node
// The `wend` command on Node.

import { run, type FileSystem, type Output, type Program } from '../runtime/program.ts';
import { drivesOf, fromWindows } from './windows.ts';

const isWindows = process.platform === 'win32';
const asPosix = (text: string): string => (isWindows ? fromWindows(text) : text);
const [folder, args] = [asPosix(process.cwd()), process.argv.slice(2).map(asPosix)];

function mountDisks(files: FileSystem): void {
  const disk = files.filesystems['NODEFS'];
  if (isWindows) {
    for (const drive of drivesOf([folder, ...args])) {
      files.mkdirTree(`/${drive}`);
      files.mount(disk, { root: `${drive}/` }, `/${drive}`);
    }
  } else {
    files.root = null;
    files.mount(disk, { root: '/' }, '/');
  }
  files.chdir(folder);
}

function outputTo(stream: NodeJS.WriteStream): Output {
  // As the native program ends when the reader of its pipe has gone.
  stream.on('error', () => process.exit(141));
  return { isTerminal: stream.isTTY, write: (bytes) => stream.write(bytes) };
}

// Node's own status for a crash is 1, which would say that a level has a fault.
process.on('uncaughtException', (error) => {
  console.error(`wend: error: ${error.message}`);
  process.exit(2);
});

const { default: program } = await import(new URL('wend.mjs', import.meta.url).href) as { default: Program };
const { status } = await run(program, {
  args,
  environment: { NO_COLOR: process.env['NO_COLOR'] ?? '', TERM: process.env['TERM'] ?? '' },
  out: outputTo(process.stdout),
  err: outputTo(process.stderr),
  prepare: mountDisks,
});
process.exitCode = status;
