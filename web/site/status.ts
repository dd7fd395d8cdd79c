// The line that says what is going on, with Cancel, and the box for what went wrong.

import { element, sign } from '../report/dom.ts';

const OUTCOMES: Record<number, [kind: string, words: string]> =
  { 0: ['good', 'passed'], 1: ['error', 'failed'], 2: ['error', 'input error'], 3: ['unknown', 'not settled'] };

export interface Task {
  signal: AbortSignal;
  onProgress: (line: string) => void;
}

export class Status {
  private current: AbortController | undefined;

  constructor() {
    element('cancel').onclick = () => this.current?.abort();
  }

  /** Any task that is running is stopped. `job` may return wend's exit status. */
  async during(doing: string, job: (task: Task) => Promise<number | undefined>): Promise<void> {
    this.current?.abort();
    const controller = this.current = new AbortController();
    const began = performance.now();
    let line = doing;
    const show = (): void => {
      const seconds = Math.floor((performance.now() - began) / 1000);
      if (this.current === controller) element('progress').textContent = seconds > 0 ? `${line}, ${seconds} s` : line;
    };
    const clock = setInterval(show, 250);
    this.say('');
    this.setBusy(true);
    show();
    let outcome: HTMLElement | string;
    try {
      const status = await job({ signal: controller.signal, onProgress: (progress) => { line = progress; } });
      const words = OUTCOMES[status ?? -1];
      outcome = words ? sign(...words) : '';
    } catch (error) {
      outcome = controller.signal.aborted ? 'cancelled' : sign('error', 'input error');
      if (!controller.signal.aborted) this.say(`wend: error: ${error instanceof Error ? error.message : 'it failed'}`);
    }
    clearInterval(clock);
    if (this.current !== controller) return;
    this.setBusy(false);
    element('progress').replaceChildren(outcome);
  }

  say(messages: string): void {
    element('messages').textContent = messages.trim();
  }

  private setBusy(isBusy: boolean): void {
    element('cancel').hidden = !isBusy;
    document.body.ariaBusy = String(isBusy);
  }
}
