// Text from a level only ever becomes a text node, so it cannot be taken for markup.

export type Child = Node | string;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

export const element = (id: string): HTMLElement => byId(id, HTMLElement);
export const span = (className: string, ...children: Child[]): HTMLElement =>
  make('span', { className }, ...children);
export const sign = (kind: string, text: string): HTMLElement => span(`sign ${kind}`, text);
export const row = (onclick: () => void, ...children: Child[]): HTMLElement =>
  make('button', { className: 'row', onclick }, ...children);
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** A list of rows that are made only as they are scrolled to. */
export class LongList {
  private static readonly chunk = 60;
  private count = 0;
  private rowAt: (index: number) => HTMLElement = () => make('span');
  private readonly watcher = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) this.extendTo(this.list.children.length);
  }, { rootMargin: '400px' });

  constructor(private readonly list: HTMLElement) {}

  show(count: number, rowAt: (index: number) => HTMLElement): void {
    this.count = count;
    this.rowAt = rowAt;
    this.list.replaceChildren();
    this.list.scrollTop = 0;
    this.extendTo(0);
  }

  /** Marks one row, or with -1 none. Only the list is scrolled to it, and never the page. */
  mark(index: number): void {
    this.list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    if (index >= this.list.children.length) this.extendTo(index);
    const item = this.list.children[index];
    if (!item) return;
    item.firstElementChild?.setAttribute('aria-current', 'true');
    const [outer, inner] = [this.list.getBoundingClientRect(), item.getBoundingClientRect()];
    this.list.scrollTop += Math.max(inner.bottom - outer.bottom, 0) + Math.min(inner.top - outer.top, 0);
  }

  private extendTo(index: number): void {
    this.watcher.disconnect();
    const end = Math.min(index + LongList.chunk, this.count);
    for (let next = this.list.children.length; next < end; ++next)
      this.list.append(make('li', {}, this.rowAt(next)));
    if (end < this.count && this.list.lastElementChild) this.watcher.observe(this.list.lastElementChild);
  }
}
