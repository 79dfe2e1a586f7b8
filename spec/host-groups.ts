export interface HostGroup {
  readonly description: string;
  readonly hosts: readonly string[];
}

const https = (...names: string[]): string[] => names.map((name) => `${name}:443`);

/** What `@name` stands for in a list of hosts. Stored policies hold these names, so none may be removed. */
export const hostGroups: Readonly<Record<string, HostGroup>> = {
  '@npm': {
    description: 'Packages for npm, pnpm, Yarn and Bun, and Yarn’s own releases.',
    hosts: https('registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com'),
  },
  '@pypi': {
    description: 'Packages for pip, uv and Poetry.',
    hosts: https('pypi.org', 'files.pythonhosted.org'),
  },
  '@crates': {
    description: 'Packages for Cargo.',
    hosts: https('crates.io', 'index.crates.io', 'static.crates.io'),
  },
  '@go': {
    description:
      'Go’s module proxy and checksums. The proxy redirects large downloads to Google Cloud Storage, so this admits everyone’s buckets there.',
    hosts: https('proxy.golang.org', 'sum.golang.org', 'storage.googleapis.com'),
  },
  '@maven': {
    description: 'Maven Central and Gradle’s plugins.',
    hosts: https('repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'plugins-artifacts.gradle.org'),
  },
  '@github': {
    description: 'Git over HTTPS and SSH, the API, archives, raw files, releases and downloads from Git LFS.',
    hosts: [
      'github.com:22',
      ...https('github.com', 'ssh.github.com', 'api.github.com', 'codeload.github.com', 'lfs.github.com'),
      ...https('raw.githubusercontent.com', 'objects.githubusercontent.com', 'release-assets.githubusercontent.com'),
      ...https('media.githubusercontent.com', 'github-cloud.githubusercontent.com'),
    ],
  },
};
