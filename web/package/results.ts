// The JSON of `wend check` and `wend walk`. wend's docs/command-line.md says what each field means.

export type Verdict = 'completable' | 'not-completable' | 'unknown';
export type SoftlockSearch = 'complete' | 'cut-short' | 'not-run';

export interface InputError {
  message: string;
  file?: string;
  line?: number;
  column?: number;
}

/** Where a thing is, as far as that is known. */
export interface Whereabouts {
  subject?: string;
  at?: number[];
  map?: string;
  file?: string;
  line?: number;
}

export interface Step extends Whereabouts {
  text: string;
}

export interface Finding extends Whereabouts {
  rule: string;
  severity: 'error' | 'warning';
  message: string;
  label?: string;
  /** The way into a softlock. */
  steps?: Step[];
  /** Why it is waived. */
  reason?: string;
}

export interface Level {
  file: string;
  name: string;
  kind: string;
  maps: string[];
  guesses: string[];
  assumes: string[];
  doubted?: (Whereabouts & { label: string })[];
  remedies?: { when: string; lines: string }[];
}

export interface CheckedLevel extends Level {
  verdict: Verdict;
  reasons: string[];
  notes?: string[];
  plan: Step[];
  findings: Finding[];
  waived: Finding[];
  softlock_search: SoftlockSearch;
  unsearched?: string[];
  counts: { reached: number; trapped: number; items: number; items_reached: number; sealed_pockets: number };
}

export interface WalkedLevel extends Level {
  walked: boolean;
  frames: number;
  recoveries: number;
  not_walked: (Whereabouts & { reason: string; stuck_at?: number[]; needs?: string })[];
  visited: string[];
  left_out: string[];
}

export interface Results<L extends Level> {
  /** The exit status: 0 passed, 1 failed, 3 unknown. */
  status: number;
  /** Whether that is 0. A level may be completable and still fail, by a softlock. */
  passed: boolean;
  levels: L[];
}
