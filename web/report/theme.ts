/** Light or dark as the system has it, until the reader chooses. */
export function followTheme(button: HTMLElement | undefined, onChange: () => void, signal?: AbortSignal): void {
  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const set = (isDark: boolean): void => {
    root.dataset['theme'] = isDark ? 'dark' : 'light';
    onChange();
  };
  system.addEventListener('change', () => { set(system.matches); }, signal ? { signal } : {});
  button?.addEventListener('click', () => { set(root.dataset['theme'] !== 'dark'); });
  set(root.dataset['theme'] === undefined ? system.matches : root.dataset['theme'] === 'dark');
}
