import { unzipSync, zipSync } from 'fflate';
import type { GameFile } from './jobs.ts';

const MOST_BYTES = 1 << 30;
/** wend never opens these, and they are most of a game. */
const UNREAD = /\.(ogg|mp3|wav|flac|opus|mp4|webm|ogv|psd|blend|exe|dll|so|dylib)$|(^|\/)(__MACOSX|\.git)\/|\/$/i;

export async function unzip({ path, blob }: GameFile): Promise<GameFile[]> {
  const tooLarge = new Error(`${path}: it holds more than the limit of 1,024 MB; unpack it, and drop the folder`);
  if (blob.size > MOST_BYTES) throw tooLarge;
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const slashed = (name: string): string => name.replaceAll('\\', '/');
  let total = 0;
  try {
    const entries = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (UNREAD.test(slashed(name))) return false;
        total += originalSize;
        if (total > MOST_BYTES) throw tooLarge;
        return true;
      },
    });
    return Object.entries(entries).map(([name, content]) => ({
      path: slashed(name).split('/').filter((part) => !['', '.', '..'].includes(part)).join('/'),
      blob: new Blob([content]),
    }));
  } catch (cause) {
    if (cause === tooLarge) throw cause;
    throw new Error(`${path}: it cannot be read as a zip (${cause instanceof Error ? cause.message : 'damaged'})`, { cause });
  }
}

export async function zip(files: GameFile[]): Promise<Blob> {
  const entries = await Promise.all(files.map(async ({ path, blob }) => [path, new Uint8Array(await blob.arrayBuffer())] as const));
  return new Blob([zipSync(Object.fromEntries(entries))], { type: 'application/zip' });
}
