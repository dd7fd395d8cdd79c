// wend as a module. Each call runs the command in a process of its own.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { CheckedLevel, InputError, Level, Results, WalkedLevel } from './results.ts';

export type * from './results.ts';

export interface RunOptions {
  cwd?: string;
  /** Stops the run, which then rejects. */
  signal?: AbortSignal;
}

/** Each is the command line's option of that name. */
export interface PlayOptions extends RunOptions {
  start?: string;
  goal?: string;
  map?: string;
  rules?: string;
  logic?: string[];
  budget?: number;
  jobs?: number;
  html?: string;
  art?: boolean;
  radius?: number;
  height?: number;
  step?: number;
}

export interface CheckOptions extends PlayOptions {
  baseline?: string;
  failOn?: 'error' | 'warning';
  missable?: boolean;
}

export interface WalkOptions extends PlayOptions {
  softlocks?: boolean;
  straight?: boolean;
  stick?: 'analogue' | 'eight-way';
  lmp?: string;
}

export interface Ran {
  status: number;
  stdout: string;
  stderr: string;
}

/** Bad input or a bad option: what gives the command status 2. Its message is the command's. */
export class WendError extends Error {
  override readonly name = 'WendError';

  constructor(message: string, readonly errors: InputError[]) {
    super(message);
  }
}

/** Runs any `wend` command. It resolves whatever the status is. */
export async function run(args: string[], { cwd, signal }: RunOptions = {}): Promise<Ran> {
  const command = fileURLToPath(new URL('command.js', import.meta.url));
  const child = spawn(process.execPath, [command, ...args], { cwd, signal, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode === null) throw new Error(`wend was ended by ${child.signalCode ?? 'a signal'}`);
  return { status: child.exitCode, stdout, stderr };
}

function flagsOf(options: object): string[] {
  return Object.entries(options).flatMap(([name, given]: [string, unknown]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return [given].flat().flatMap((value) =>
      (value === true ? [flag] : typeof value === 'string' || typeof value === 'number' ? [`${flag}=${value}`] : []));
  });
}

async function results<L extends Level>(command: string, paths: string | string[], options: PlayOptions): Promise<Results<L>> {
  const flags = flagsOf({ ...options, cwd: undefined, format: 'json' });
  const files = [paths].flat().map((path) => (path.startsWith('-') ? `./${path}` : path));
  const { status, stdout, stderr } = await run([command, ...files, ...flags], options);
  const json = JSON.parse(stdout || '{}') as { levels?: L[]; errors?: InputError[] };
  if (status === 2 || !json.levels) throw new WendError(stderr.trim(), json.errors ?? []);
  return { status, passed: status === 0, levels: json.levels };
}

/** Whether each level in the files and folders can be finished. It rejects with a `WendError`. */
export function check(paths: string | string[], options: CheckOptions = {}): Promise<Results<CheckedLevel>> {
  return results('check', paths, options);
}

/** Drives a body to every item and the exit. It rejects with a `WendError`. */
export function walk(paths: string | string[], options: WalkOptions = {}): Promise<Results<WalkedLevel>> {
  return results('walk', paths, options);
}
