// Runs wend's WebAssembly build once. The types are the part of Emscripten's interface that is used.

export interface FileNode {
  usedBytes: number;
  stream_ops: Partial<StreamOperations>;
}

interface StreamOperations {
  read(stream: unknown, heap: Int8Array, offset: number, length: number, position: number): number;
  write(stream: unknown, heap: Int8Array, offset: number, length: number): number;
}

export interface FileSystem {
  root: FileNode | null;
  filesystems: Record<string, unknown>;
  getStream(descriptor: number): { tty: unknown; stream_ops: Partial<StreamOperations> };
  mount(type: unknown, options: { root: string }, at: string): void;
  mkdirTree(path: string): void;
  chdir(path: string): void;
  create(path: string): FileNode;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
}

interface Instance {
  ENV: Record<string, string>;
  FS: FileSystem;
  callMain(args: string[]): void;
}

export type Program = (hooks: {
  preRun: ((instance: Instance) => void)[];
  onExit(status: number): void;
  onAbort(cause: unknown): void;
  printErr(line: string): void;
}) => Promise<Instance>;

export interface Output {
  isTerminal: boolean;
  write(bytes: Uint8Array): void;
}

export interface Run {
  args: string[];
  environment?: Record<string, string>;
  out: Output;
  err: Output;
  /** Puts the files in place. */
  prepare(files: FileSystem): void;
}

export async function run(program: Program, how: Run): Promise<{ status: number; files: FileSystem }> {
  let onExit: (status: number) => void = () => undefined;
  let onAbort: (cause: unknown) => void = () => undefined;
  const ended = new Promise<number>((resolve, reject) => {
    onExit = resolve;
    onAbort = (cause) => { reject(new Error(String(cause))); };
  });
  // If it never starts, that error is the one to tell.
  ended.catch(() => undefined);
  const instance = await program({
    preRun: [({ ENV }) => Object.assign(ENV, how.environment)],
    onExit,
    onAbort,
    printErr: (line) => { how.err.write(new TextEncoder().encode(`${line}\n`)); },
  });
  for (const [descriptor, output] of [[1, how.out], [2, how.err]] as const) {
    const stream = instance.FS.getStream(descriptor);
    if (!output.isTerminal) stream.tty = undefined;
    stream.stream_ops = {
      write(_stream, heap, offset, length) {
        output.write(new Uint8Array(heap.subarray(offset, offset + length)));
        return length;
      },
    };
  }
  how.prepare(instance.FS);
  instance.callMain([...how.args]);
  return { status: await ended, files: instance.FS };
}
