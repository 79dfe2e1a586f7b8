/** For the reference: where each reader in core/gateway/registries/tools looks. */
export const registrySettings = [
  {
    tools: 'npm, pnpm, Yarn 1',
    files: 'Your and the global `.npmrc`, pnpm’s `rc` and `auth.ini`, `~/.yarnrc`',
    variables:
      '`npm_config_*`, `PNPM_CONFIG_*`, `YARN_REGISTRY`. Lower-case ones are ignored when `npx`, `pnpm` or `yarn` starts Sandbay, since these export a project’s settings, except under npm in a project with no `.npmrc`.',
    authorities: '`cafile`',
  },
  { tools: 'Yarn 2 and later', files: '`~/.yarnrc.yml`', variables: '`YARN_NPM_*`', authorities: '`httpsCaFilePath`' },
  { tools: 'pip', files: 'Your and the system’s `pip.conf`, `.netrc`', variables: '`PIP_*`', authorities: '`cert`' },
  { tools: 'uv', files: 'Your and the system’s `uv.toml`, `.netrc`, but not pip’s settings', variables: '`UV_*`' },
  {
    tools: 'cargo',
    files: '`config.toml` and `credentials.toml` in `CARGO_HOME`',
    variables: '`CARGO_REGISTRIES_*`',
    authorities: '`http.cainfo`',
  },
  {
    tools: 'Maven',
    files: 'Mirrors, servers and profiles’ repositories in your and the global `settings.xml`',
    variables: 'Those that the file names',
  },
  {
    tools: 'Go',
    files: '`go/env`, `.netrc`',
    variables: '`GOPROXY`, `GOSUMDB`, `GOPRIVATE`, `GONOPROXY`, `GONOSUMDB`, `GOINSECURE`',
  },
];
