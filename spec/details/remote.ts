import type { Details } from '../schema.ts';

export const remoteDetails: Details = {
  ssh: [
    'OpenSSH’s client logs in once for each handle, and for each call of the provider such as `list`. It is a ControlMaster of its own, whose socket is in `/tmp/sandbay-<uid>/`. It ends with the handle or with your process.',
    'The config’s `ForwardAgent`, `AddKeysToAgent`, `ForwardX11`, `LocalForward`, `RemoteForward`, `DynamicForward`, `Tunnel`, `RemoteCommand`, `LocalCommand`, `RequestTTY`, `SessionType`, `ControlMaster` and `ControlPersist` have no effect.',
    'The ControlMaster at the config’s `ControlPath` is used only after a refused login, and not with `identityFile` or `knownHostsFile`. Through it, a machine without Node has no `reverseTunnels`.',
    'Unlike OpenSSH, Sandbay looks for `.ssh` in `HOME` when that differs from the account’s home.',
    '`StrictHostKeyChecking no` counts as `accept-new`, so a key that has changed or is marked `@revoked` is refused. So is a new key that cannot be recorded. For hosts whose keys keep changing, add `UserKnownHostsFile /dev/null`.',
    'Without `connectTimeoutMs`, OpenSSH’s client has a further minute to finish a login, such as for the touch of a hardware key.',
    'A jump host logs in by its own config. It gets `knownHostsFile`, `acceptNewHostKey` and `passphrase`, but neither `identityFile` nor a `password` string.',
    'A path in `identityFile` or `knownHostsFile` with `%`, `$`, a backslash or a double quote needs OpenSSH 8.4 or later. Only 9.2 and 10.5 were run.',
    'ssh2 also takes over where OpenSSH’s client cannot read a file: a key that others can read or that has CRLF line ends, and a config or a `known_hosts` with a byte order mark. It does so too where `/tmp` cannot be written to.',
    'For ssh2, these settings count: `HostName`, `Port`, `User`, `ProxyJump`, `ProxyCommand`, `IdentityFile`, `IdentitiesOnly`, `IdentityAgent`, `UserKnownHostsFile`, `GlobalKnownHostsFile`, `HostKeyAlias`, `StrictHostKeyChecking`, `HashKnownHosts`, `ConnectTimeout`, `ServerAliveInterval` and `ServerAliveCountMax`. Without `ssh`, Sandbay reads the config itself, with `Include` and `Match` but without `CanonicalizeHostname`.',
    'ssh2 keeps the limits of `Ciphers`, `MACs`, `KexAlgorithms`, `HostKeyAlgorithms`, `PubkeyAcceptedAlgorithms`, `RequiredRSASize`, `PreferredAuthentications`, `PubkeyAuthentication`, `PasswordAuthentication` and `KbdInteractiveAuthentication`. It gives `Unsupported` for `RevokedHostKeys`, `KnownHostsCommand`, `BindAddress`, `BindInterface` and `RefuseConnection`. It reads no key file in PKCS #8.',
    'ssh2 offers the agent’s keys, then the key files, then `password`. It asks for a passphrase only when the server would take that key, and keeps what worked in memory for reconnecting. It asks for a one-time code on every connection.',
    'On a machine without Node, a connection to one of its ports ends once the server there has closed its side, if OpenSSH’s client carries it.',
    'The rest of this list also holds for `coder` and `launcher`. `directory` and `root` may start with `~/`. A relative path starts where the link’s commands do, which over SSH is the home directory.',
    'Sandbay uploads one file, its supervisor, to `/tmp/sandbay-<uid>/` once for each version, and checks its hash at each connection. One channel then carries every call. An idle handle keeps your process alive only while it reconnects.',
    'Of the interactive shell, commands get directories such as `NVM_DIR` and `GOPATH`, choices such as `PYENV_VERSION`, compiler flags, certificate files, and proxies without a password. With tcsh they get all of its variables. Sandbay runs on the login shell’s Node, or else on the interactive shell’s.',
    'The login shell has 30 seconds, and the interactive one has 10. Neither has a terminal. The interactive one sees `TMUX`, `STY` and `ZELLIJ`, so that it starts no multiplexer, and its background jobs get SIGHUP afterwards. A banner, or a shell that is not POSIX, affects no output and no file.',
    '`HOME` is the account’s. Where the link sets none it is the sandbox’s own, and variables such as `RUSTUP_HOME` lead to the account’s toolchains. `USER` and `LOGNAME` are the login’s, or else the account’s name.',
    '`TMPDIR` is a short link to the sandbox’s `tmp/`, unless the login sets one of at most 56 bytes. If the login’s `LANG` is missing, `C` or not installed, it is a UTF-8 locale of the machine.',
    'Until a stop, the values in `env` are in the host’s memory. Without Node they are in the environment of a sleeping process.',
    'With `isolate`, `localhost`, private addresses, proxy variables and certificate authorities are that machine’s, and the values for `passEnv` are your own. A dropped link ends `watchDenials` with `ConnectionLost`, and `listDenials` still has them all. If it drops while a template is prepared, `create` fails and keeps nothing.',
    'A provider without `isolate` also lists jails, and opens each as a jail. A provider with it finds only jails.',
  ],
  launcher: [
    'The command runs with your process’s environment, which `docker` and `kubectl` need. Commands get whatever variables it gives its `sh`. Several runs of it can be under way at once.',
    'A keepalive passes each way every 5 seconds. The link counts as dropped when the command exits, or after about 25 seconds of silence. Time in which your process was busy or suspended does not count.',
    'Without Node, that limit is a minute, and a proxy can still cut off a command that prints nothing.',
  ],
};
