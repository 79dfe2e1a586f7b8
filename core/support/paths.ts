/** Both are absolute and normalized. A path is within itself. */
export const isWithin = (path: string, directory: string): boolean =>
  path === directory || directory === '/' || path.startsWith(`${directory}/`);

/** Not `path.resolve`, which would cancel `link/..` without following the link, as no command does. */
export const under = (root: string, path: string): string => (path.startsWith('/') ? path : `${root}/${path}`);
