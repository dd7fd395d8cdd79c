// What the page asks of its worker, and what it hears back.

export interface GameFile {
  /** With `/` between folders, from the top of what was dropped. */
  path: string;
  blob: Blob;
}

export interface Jobs {
  unzip: { ask: GameFile; answer: GameFile[] };
  run: {
    /** `outputs` are the files to bring back. One that ends with `/` is a folder. */
    ask: { files: GameFile[]; args: string[]; outputs: string[] };
    answer: { status: number; messages: string; outputs: GameFile[] };
  };
  zip: { ask: GameFile[]; answer: Blob };
}

export type Job = { [Kind in keyof Jobs]: { kind: Kind; ask: Jobs[Kind]['ask'] } }[keyof Jobs];
export type News = { progress: string } | { failure: string } | { answer: Jobs[keyof Jobs]['answer'] };

/** Each job has a worker to itself, so that it can be stopped at once and its memory comes back. */
export function work<Kind extends keyof Jobs>(
  kind: Kind, ask: Jobs[Kind]['ask'], signal: AbortSignal, onProgress: (line: string) => void,
): Promise<Jobs[Kind]['answer']> {
  signal.throwIfAborted();
  const worker = new Worker('worker.js', { type: 'module' });
  return new Promise<Jobs[Kind]['answer']>((resolve, reject) => {
    signal.addEventListener('abort', () => { reject(new Error('cancelled')); });
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message || 'the worker did not start; this page must come from a web server, and not from a file'));
    };
    worker.onmessage = ({ data }: MessageEvent<News>) => {
      if ('progress' in data) onProgress(data.progress);
      else if ('failure' in data) reject(new Error(data.failure));
      else resolve(data.answer);
    };
    worker.postMessage({ kind, ask });
  }).finally(() => { worker.terminate(); });
}
