/** Where package managers keep what they have downloaded, relative to HOME. */
export const packageCaches: readonly string[] = [
  // pip, uv, poetry, yarn 1, corepack, node-gyp, Go's builds, and pnpm's metadata.
  '.cache',
  ...['.npm/_cacache', '.local/share/pnpm/store', '.yarn/berry/cache', '.bun/install/cache'],
  ...['.local/share/uv/python', '.cargo/registry', '.cargo/git', 'go/pkg/mod', '.bundle/cache'],
  ...['.m2/repository', '.m2/wrapper', '.gradle/caches', '.gradle/wrapper'],
];
