// The files that were dropped on the page or picked.

import type { GameFile } from './jobs.ts';

async function filesUnder(entry: FileSystemEntry): Promise<GameFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => { (entry as FileSystemFileEntry).file(resolve, reject); });
    return [{ path: entry.fullPath.slice(1), blob }];
  }
  if (entry.name.startsWith('.')) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: GameFile[][] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => { reader.readEntries(resolve, reject); });
    if (batch.length === 0) return files.flat();
    files.push(...await Promise.all(batch.map(filesUnder)));
  }
}

export const pickedFiles = (files: Iterable<File>): GameFile[] =>
  [...files].map((blob) => ({ path: blob.webkitRelativePath || blob.name, blob }));

/** It must be called while the event of the drop lasts. */
export async function droppedFiles({ items }: DataTransfer): Promise<GameFile[]> {
  const found = await Promise.all([...items].filter(({ kind }) => kind === 'file').map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : pickedFiles(file ? [file] : []);
  }));
  return found.flat();
}
