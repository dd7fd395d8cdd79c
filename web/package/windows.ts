// The WebAssembly build knows only paths with one root, so on Windows the drive C: is the folder /C:.

/** A path, or an option that ends with one. */
export const fromWindows = (text: string): string =>
  text.replaceAll('\\', '/').replace(/^(--[\w-]+=)?([a-z]):\//i, (_, option: string | undefined, drive: string) =>
    `${option ?? ''}/${drive.toUpperCase()}:/`);

/** Of paths that `fromWindows` gave. */
export const drivesOf = (paths: string[]): Set<string> =>
  new Set(paths.flatMap((path) => /^(?:--[\w-]+=)?\/([A-Z]:)\//.exec(path)?.slice(1) ?? []));
