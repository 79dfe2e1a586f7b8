const inCache = `pnpm yarn node-gyp deno pip uv pdm pypoetry/cache pypoetry/artifacts go-build composer
  ms-playwright puppeteer Cypress electron prisma ccache sccache`;

/** Where tools keep what they have downloaded, relative to HOME. Nothing else of an earlier set-up may carry over. */
export const packageCaches: readonly string[] = [
  ...inCache.split(/\s+/).map((name) => `.cache/${name}`),
  ...['.npm/_cacache', '.local/share/pnpm/store', '.yarn/berry/cache', '.bun/install/cache'],
  ...['.cargo/registry', '.cargo/git', 'go/pkg/mod', '.bundle/cache'],
  ...['.m2/repository', '.m2/wrapper', '.gradle/caches', '.gradle/wrapper'],
];
