// The site's first screen: it takes files, or an example, to the workbench.

import { byId, counted, element, make, row, span } from '../report/dom.ts';
import { followTheme } from '../report/theme.ts';
import { droppedFiles, pickedFiles } from './dropped.ts';
import { EXAMPLES } from './examples.ts';
import { Game } from './game.ts';
import { work, type GameFile } from './jobs.ts';
import { Status, type Task } from './status.ts';
import { Workbench } from './workbench.ts';

const status = new Status();
const workbench = new Workbench(status);
const exampleInAddress = (): string | null => new URLSearchParams(location.hash.slice(1)).get('example');
let openExample: string | null = null;

const isZip = ({ path }: GameFile): boolean => /^[^/]*\.zip$/i.test(path);

async function gameOf(given: GameFile[], { signal, onProgress }: Task): Promise<Game> {
  const tops = [...new Set(given.map(({ path }) => path.split('/')[0]))];
  if (tops.length === 0) throw new Error('there are no files in that');
  const files = given.filter((file) => !isZip(file));
  const zips = given.filter(isZip);
  for (const zip of zips) {
    const folder = given.length > 1 ? zip.path.replace(/\.zip$/i, '/') : '';
    for (const { path, blob } of await work('unzip', zip, signal, onProgress)) files.push({ path: folder + path, blob });
  }
  const isWhole = zips.length > 0 || given.some(({ path }) => path.includes('/'));
  return new Game(tops.length > 1 ? counted(given.length, 'file') : tops.join(''), files, isWhole);
}

function open(files: Promise<GameFile[]> | GameFile[], example: string | null = null): Promise<void> {
  openExample = example;
  workbench.close();
  if (example !== exampleInAddress() || example === null) history.pushState(null, '', example ? `#example=${example}` : location.pathname);
  return status.during('reading', async (task) => workbench.open(await gameOf(await files, task), task));
}

async function filesOfExample(name: string): Promise<GameFile[]> {
  const response = await fetch(`examples/${name}.zip`);
  if (!response.ok) throw new Error(`the example could not be loaded: ${response.statusText}`);
  return [{ path: `${name}.zip`, blob: await response.blob() }];
}

function goHome(): Promise<void> {
  openExample = null;
  workbench.close();
  return status.during('', () => Promise.resolve(undefined));
}

function followAddress(): void {
  const name = EXAMPLES.find((example) => example.name === exampleInAddress())?.name ?? null;
  if (name !== openExample) void (name === null ? goHome() : open(filesOfExample(name), name));
}

for (const kind of ['files', 'folder']) {
  const input = byId(`${kind}-input`, HTMLInputElement);
  element(`pick-${kind}`).onclick = () => { input.click(); };
  input.onchange = () => {
    const files = pickedFiles(input.files ?? []);
    input.value = '';
    return open(files);
  };
}
element('examples').append(...EXAMPLES.map(({ name, title, words }) =>
  make('li', {}, row(() => void open(filesOfExample(name), name), make('b', {}, title), span('faint', words)))));
element('home').onclick = () => {
  history.pushState(null, '', location.pathname);
  return goHome();
};
document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  document.body.classList.add('dragging');
};
document.ondragleave = () => { document.body.classList.remove('dragging'); };
document.ondrop = (event) => {
  document.body.classList.remove('dragging');
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  void open(droppedFiles(event.dataTransfer));
};
addEventListener('popstate', followAddress);
followTheme(undefined, () => undefined);
followAddress();
// For the console, and for tests.
Object.defineProperty(window, 'report', { get: () => workbench.report });
