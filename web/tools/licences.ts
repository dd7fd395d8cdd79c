// The licences of all that is compiled into the WebAssembly build.

import { readFile } from 'node:fs/promises';

/** `others` are further files, by the name of what they cover. */
export async function licences(others: Record<string, string> = {}): Promise<string> {
  const more = await Promise.all(Object.entries(others).map(async ([name, file]) => `\n==== ${name}\n\n${await readFile(file, 'utf8')}`));
  return await readFile('../build/wasm/LICENSES.txt', 'utf8') + more.join('');
}
