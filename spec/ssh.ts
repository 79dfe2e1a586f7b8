import Type from 'typebox';
import { remoteFields } from './remote.ts';
import { type Constructor, callback, field, named, optional, secret, shape } from './schema.ts';
import { Name, Path, Port, Timeout } from './values.ts';

const answer = (question: string) =>
  secret(
    Type.Union([
      Type.String(),
      callback(`(question: ${question}) => string | undefined | PromiseLike<string | undefined>`),
    ]),
  );

export const ssh: Constructor = {
  description: 'Sandboxes as directories on a machine that SSH reaches. Only with `isolate` are they confined there.',
  options: named(
    'SshOptions',
    'The options of `ssh`. Each wins over the SSH config.',
    shape({
      host: field(Name, 'A name, an address or an alias from the SSH config, as `[user@]host[:port]`.'),
      port: optional(Port, 'Default: the config’s, or 22.'),
      username: optional(Name, 'Default: the config’s, or the caller’s own.'),
      configFile: optional(Path, 'The only SSH config to read, or `none`. Default: the user’s and the system’s.'),
      identityFile: optional(Path, 'The only key that logs in. Default: the agent’s, the config’s or the usual files.'),
      passphrase: optional(
        answer('{ file: string }'),
        'Unlocks a key file. With it, ssh2 connects in place of OpenSSH’s client.',
      ),
      password: optional(
        answer('{ host: string; username: string; prompt: string }'),
        'The account’s password. A function also answers other prompts, and those of jump hosts. With it, ssh2 connects in place of OpenSSH’s client.',
      ),
      knownHostsFile: optional(Path, 'The only file of host keys to trust. Default: those that `ssh` uses.'),
      acceptNewHostKey: optional(
        Type.Boolean(),
        'Trusts and records an unknown host’s key. A changed key is still refused. Default: the config’s StrictHostKeyChecking.',
      ),
      connectTimeoutMs: optional(
        Timeout,
        'How long each host may take to answer. Default: the config’s, or 30 seconds.',
      ),
      maxSessions: optional(
        Type.Integer({ minimum: 5 }),
        'The server’s MaxSessions, which it does not tell. Without Node there, commands queue within it. Default: 10.',
      ),
      ...remoteFields,
    }),
  ),
};
