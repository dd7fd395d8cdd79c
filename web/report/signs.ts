// Verdicts and counts, each with a sign as well as a colour.

import type { Summary } from './data.ts';
import { counted, make, sign } from './dom.ts';

export function verdictSigns({ verdict, cutShort, walked }: Summary): HTMLElement[] {
  return [
    sign({ 'completable': 'good', 'unknown': 'unknown', 'not-completable': 'error' }[verdict], verdict),
    ...(cutShort ? [sign('unknown', 'search cut short')] : []),
    ...(walked === false ? [sign('error', 'not walked')] : []),
  ];
}

export function tallySigns({ errors, warnings }: Pick<Summary, 'errors' | 'warnings'>): HTMLElement[] {
  return [
    ...(errors > 0 ? [sign('error', counted(errors, 'error'))] : []),
    ...(warnings > 0 ? [sign('warning', counted(warnings, 'warning'))] : []),
  ];
}

/** "at (3, 1) in cave · cave.tmx:12". The whole path is its title. */
export const placeLine = (where: string, source: string): HTMLElement =>
  make('span', { className: 'faint place', title: source }, [where, source.split('/').at(-1)].filter(Boolean).join(' · '));

export const needsALook = ({ verdict, cutShort, walked, errors, warnings }: Summary): boolean =>
  verdict !== 'completable' || cutShort || walked === false || errors + warnings > 0;
