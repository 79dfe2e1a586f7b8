export type Variables = Readonly<Record<string, string>>;

/** Such as `MANPATH`, `JAVA_HOME`, `PYENV_ROOT`, `NVM_DIR`, `CONDA_PREFIX` and `VIRTUAL_ENV`. */
const place = /(PATH|_(HOME|ROOT|DIRS?|PREFIX|BIN|INC|INSTALL|EXE))$|^(GOROOT|GOBIN|SDKROOT|VIRTUAL_ENV|CC|CXX)$/;
const authorities = /^(SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE)$/;
/** Which of a manager's toolchains is meant, and how it builds. */
const choice =
  /_VERSION$|^(RUSTUP_TOOLCHAIN|GO(TOOLCHAIN|FLAGS|PRIVATE)|CONDA_(DEFAULT_ENV|SHLVL)|UV_PYTHON|CC|CXX|(C|CPP|CXX|LD|RUST)FLAGS|LANG|no_proxy|NO_PROXY)$/;
const proxy = /^(https?|all)_proxy$/i;
const secret = /TOKEN|SECRET|PASS|CREDENTIAL|AUTH|KEY/i;

function isNeeded(name: string, value: string): boolean {
  if (secret.test(name)) return false;
  if (proxy.test(name)) return !value.includes('@');
  return choice.test(name) || ((place.test(name) || authorities.test(name)) && /^:?\//.test(value));
}

/**
 * Adds to a login's variables those of an interactive one that toolchains need. Interactive files are where people
 * export their tokens, under any name, so only known kinds pass.
 */
export function withToolchains(login: Variables, interactive: Variables): Variables {
  const needed = Object.entries(interactive).filter(([name, value]) => isNeeded(name, value));
  const folders = [interactive.PATH, login.PATH].flatMap((path) => (path ? path.split(':') : []));
  return {
    ...login,
    ...Object.fromEntries(needed),
    ...(folders.length > 0 && { PATH: [...new Set(folders)].join(':') }),
  };
}
