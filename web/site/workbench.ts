// Runs wend on the game that is open, and shows the report.

import { readReport, type ReportData } from '../report/data.ts';
import { byId, element, make } from '../report/dom.ts';
import { Report } from '../report/report.ts';
import type { End, Game } from './game.ts';
import { work, type GameFile } from './jobs.ts';
import type { Status, Task } from './status.ts';

const PAGE = '/out/report.html';

/** The data of a report has no `<` in it. */
const dataIn = (page: string): ReportData => readReport((kind) =>
  [...page.matchAll(new RegExp(`<script type="application/x-ndjson" class="${kind}">([^<]*)`, 'g'))].map((match) => match[1] ?? ''));

function save(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  make('a', { href, download: name }).click();
  setTimeout(() => { URL.revokeObjectURL(href); }, 60_000);
}

export class Workbench {
  report: Report | undefined;
  private game: Game | undefined;
  private command: 'check' | 'walk' = 'check';
  private page: Blob | undefined;
  private rulesPath = '';
  private readonly editor = byId('rules', HTMLTextAreaElement);

  constructor(private readonly status: Status) {
    const on = (id: string, act: (game: Game) => Promise<void> | void): void => {
      element(id).onclick = () => (this.game ? act(this.game) : undefined);
    };
    on('check', (game) => this.runAgain(game, 'check'));
    on('walk', (game) => this.runAgain(game, 'walk'));
    on('apply', (game) => {
      game.rules.set(this.rulesPath, this.editor.value);
      return this.runAgain(game, this.command);
    });
    on('edit', async (game) => {
      if (element('editor').hidden) await this.openEditor(game);
      else this.showEditor(false);
    });
    on('save-rules', () => { save('wend.toml', new Blob([this.editor.value])); });
    on('save-report', () => { if (this.page) save('report.html', this.page); });
    on('save-demos', (game) => status.during('recording', (task) => this.saveDemos(game, task)));
    this.editor.oninput = () => this.game?.rules.set(this.rulesPath, this.editor.value);
  }

  /** Takes the last game's report away, so that it cannot be taken for the next one's. */
  close(): void {
    this.game = undefined;
    this.show(undefined);
    this.showEditor(false);
    element('tools').hidden = true;
  }

  open(game: Game, task: Task): Promise<number> {
    this.game = game;
    this.command = 'check';
    element('game').textContent = game.name;
    element('tools').hidden = false;
    return this.run(game, task);
  }

  // The numbers of findings and steps mean nothing in the next report.
  private runAgain(game: Game, command: 'check' | 'walk'): Promise<void> {
    const kept = [...new URLSearchParams(location.hash.slice(1))].filter(([name]) => ['example', 'level', 'map'].includes(name));
    history.replaceState(null, '', `#${new URLSearchParams(kept).toString()}`);
    this.command = command;
    return this.status.during(`${command}ing`, (task) => this.run(game, task));
  }

  private async run(game: Game, { signal, onProgress }: Task): Promise<number> {
    this.show(undefined);
    this.listEnds(game);
    const args = [this.command, ...game.args, '--html', PAGE, '--art', '--jobs=1'];
    const { status, messages, outputs: [page] } = await work('run', { files: game.files, args, outputs: [PAGE] }, signal, onProgress);
    const data = page && dataIn(await page.blob.text());
    signal.throwIfAborted();
    if (data?.levels.length) this.show({ game, data, page: new Blob([page?.blob ?? ''], { type: 'text/html' }) });
    else this.status.say(messages);
    return status;
  }

  private show(result: { game: Game; data: ReportData; page: Blob } | undefined): void {
    this.report?.dispose();
    this.report = undefined;
    this.page = result?.page;
    element('report').replaceChildren();
    byId('save-report', HTMLButtonElement).disabled = !result;
    element('save-demos').hidden = !result?.data.levels.some(({ summary }) => /\.(wad|pk3)$/i.test(summary.file));
    if (!result) return;
    const { game, data } = result;
    this.report = new Report(element('report'), data, (['start', 'goal'] as const).map((end) => ({
      label: end === 'start' ? 'Start here' : 'Goal here',
      run: (level, position) => {
        game.setEnd(end, level, position);
        void this.runAgain(game, this.command);
      },
    })));
  }

  private listEnds(game: Game): void {
    const forget = (end: End): Promise<void> => {
      game.ends.delete(end);
      return this.runAgain(game, this.command);
    };
    element('ends').replaceChildren(...[...game.ends].map(([end, place]) =>
      make('button', { id: `forget-${end}`, title: `Use the level's own ${end} again`, onclick: () => forget(end) }, `${end} ${place} ✕`)));
  }

  private showEditor(isOpen: boolean): void {
    element('editor').hidden = !isOpen;
    element('edit').ariaExpanded = String(isOpen);
    if (isOpen) this.editor.focus();
  }

  private async openEditor(game: Game): Promise<void> {
    const files = game.rulesFiles;
    const choice = byId('rules-file', HTMLSelectElement);
    const edit = async (file: GameFile | undefined, note: string): Promise<void> => {
      if (!file) return;
      this.rulesPath = file.path;
      this.editor.value = await file.blob.text();
      this.editor.setSelectionRange(0, 0);
      element('rules-note').textContent = note;
      this.showEditor(true);
    };
    const own = 'Changes stay on this page. Download the file to keep them.';
    choice.replaceChildren(...(files.length > 0 ? files : [{ path: `${game.root}wend.toml` }]).map(({ path }) => make('option', {}, path)));
    choice.disabled = files.length < 2;
    choice.onchange = () => edit(game.rulesFiles.find(({ path }) => path === choice.value), own);
    if (files.length > 0) return edit(files[0], own);
    return this.status.during('drafting rules', async ({ signal, onProgress }) => {
      const ask = { files: game.files, args: ['init', game.folder], outputs: [`${game.root}wend.toml`] };
      const { messages, outputs: [draft] } = await work('run', ask, signal, onProgress);
      if (!draft) this.status.say(messages);
      await edit(draft, 'A draft, guessed from the maps. Mend what is wrong, and check again.');
      return undefined;
    });
  }

  private async saveDemos(game: Game, { signal, onProgress }: Task): Promise<undefined> {
    const args = ['walk', ...game.args, '--lmp', '/out/demos', '--jobs=1'];
    const { messages, outputs } = await work('run', { files: game.files, args, outputs: ['/out/demos/'] }, signal, onProgress);
    this.status.say(messages || (outputs.length > 0 ? '' : 'No demo was made, since no map was walked to its exit. Walk says why.'));
    const demos = outputs.map(({ path, blob }) => ({ path: path.slice('/out/demos/'.length), blob }));
    if (demos.length > 1) save('demos.zip', await work('zip', demos, signal, onProgress));
    else if (demos[0]) save(demos[0].path, demos[0].blob);
  }
}
