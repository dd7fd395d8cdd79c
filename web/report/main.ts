// The script of the page that `--html` writes.

import { readReport } from './data.ts';
import { element } from './dom.ts';
import { Report } from './report.ts';

const data = readReport((kind) => [...document.querySelectorAll(`script.${kind}`)].map((script) => script.textContent));
// For the console, and for tests.
Object.assign(window, { report: new Report(element('report'), data) });
