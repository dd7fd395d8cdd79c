// Does one job for the page, off its thread.

import { run, type FileSystem, type Program } from '../runtime/program.ts';
import { unzip, zip } from './archives.ts';
import type { GameFile, Job, Jobs, News } from './jobs.ts';

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** How a line of progress is written over the last. */
// eslint-disable-next-line no-control-regex
const PROGRESS = /\r([^\r\n]*?)\x1b\[K/g;

const tell = (news: News): void => { postMessage(news); };

/** A file is read from the disk only if wend opens it, so a game's sounds and films cost nothing. */
function mount(files: FileSystem, game: GameFile[]): void {
  let open: { blob: Blob; bytes: Int8Array } | undefined;
  for (const { path, blob } of game) {
    files.mkdirTree(`/game/${path}`.replace(/\/[^/]*$/, ''));
    const node = files.create(`/game/${path}`);
    node.usedBytes = blob.size;
    node.stream_ops = {
      ...node.stream_ops,
      read(_stream, heap, offset, length, position) {
        try {
          if (open?.blob !== blob) open = { blob, bytes: new Int8Array(new FileReaderSync().readAsArrayBuffer(blob)) };
        } catch (cause) {
          throw new Error(`${path}: cannot read it; if it has changed since it was dropped, drop it again`, { cause });
        }
        const part = open.bytes.subarray(position, position + length);
        heap.set(part, offset);
        return part.length;
      },
    };
  }
  files.mkdirTree('/game');
  files.mkdirTree('/out/demos');
  files.chdir('/game');
}

function outputsIn(files: FileSystem, wanted: string): GameFile[] {
  const folder = wanted.slice(0, wanted.lastIndexOf('/') + 1);
  return files.readdir(folder || '.').map((name) => folder + name)
    .filter((path) => !path.endsWith('.') && (wanted === folder || path === wanted))
    .map((path) => ({ path, blob: new Blob([files.readFile(path)]) }));
}

async function runWend({ files: game, args, outputs }: Jobs['run']['ask']): Promise<Jobs['run']['answer']> {
  const { default: program } = await import(new URL('wend_page.js', import.meta.url).href) as { default: Program };
  const decoder = new TextDecoder();
  let messages = '';
  const { status, files } = await run(program, {
    args,
    environment: { NO_COLOR: '1', TERM: 'xterm' },
    out: { isTerminal: false, write: () => undefined },
    err: {
      isTerminal: true,
      write(bytes) {
        messages = (messages + decoder.decode(bytes, { stream: true })).replace(PROGRESS, (_, progress: string) => {
          if (progress) tell({ progress });
          return '';
        });
      },
    },
    prepare: (system) => { mount(system, game); },
  });
  return { status, messages, outputs: outputs.flatMap((wanted) => outputsIn(files, wanted)) };
}

onmessage = ({ data: job }: MessageEvent<Job>) => {
  const answer = job.kind === 'run' ? runWend(job.ask) : job.kind === 'unzip' ? unzip(job.ask) : zip(job.ask);
  answer.then((done) => { tell({ answer: done }); }, (error: unknown) => {
    const isMemory = error instanceof RangeError && !/stack/i.test(error.message);
    tell({ failure: isMemory ? 'out of memory' : error instanceof Error ? error.message : 'the files cannot be laid out as folders' });
  });
};
