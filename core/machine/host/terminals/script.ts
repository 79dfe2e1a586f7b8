import { isAbsolute, resolve } from 'node:path';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Launch } from '../processes/launch.ts';
import { checkProgram, executable } from '../processes/programs.ts';
import setUp from './inside.sh.ts';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

const linux = process.platform === 'linux';
const prefix = 'SANDBAY_TTY_';

export const noTerminals = (why: string): SandboxError =>
  new SandboxError(
    'Unsupported',
    `Cannot open a terminal: ${why}. Terminals need \`script\` from util-linux (package bsdutils on Debian and Ubuntu, util-linux-script on Fedora, util-linux-misc on Alpine), \`stty\` and \`tty\`.`,
  );

/** A program of the machine's, which a command's own PATH has no say in. */
export function systemTool(name: string, searchPath = process.env.PATH ?? ''): string {
  const directories = ['/usr/bin', '/bin', ...searchPath.split(':').filter(isAbsolute)];
  const path = directories.map((directory) => resolve(directory, name)).find(executable);
  if (path === undefined) throw noTerminals(`the sandbox has no \`${name}\``);
  return path;
}

export const resizeArguments = (device: string, { columns, rows }: Size): string[] => [
  linux ? '-F' : '-f',
  device,
  'cols',
  `${columns}`,
  'rows',
  `${rows}`,
];

/**
 * The launch that runs a command under `script`. Its stdout is the terminal's output, and its stderr names the
 * terminal's device once that is ready. util-linux takes only a script, so every word travels in a variable.
 */
export function underScript(request: Launch, size: Size): Launch {
  const script = systemTool('script');
  checkProgram(request);
  // sh drops or resets these, so `env` sets them after it.
  const fragile = Object.entries(request.env).filter(([name]) => /^(?![A-Za-z_]\w*$)|^(IFS|PS[12])$/.test(name));
  const restore = fragile.length > 0 ? [systemTool('env'), '--', ...fragile.map((pair) => pair.join('='))] : [];
  const shell = request.env.SHELL === undefined ? '' : `=${request.env.SHELL}`;
  const words = [
    systemTool('stty'),
    systemTool('tty'),
    `${size.columns}`,
    `${size.rows}`,
    shell,
    ...restore,
    ...request.argv,
  ];
  const variables = Object.fromEntries(words.map((word, index) => [`${prefix}${index}`, word]));
  const names = Object.keys(variables);
  const inside = `set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}\n${setUp}`;
  // BSD's `script` refuses a socket on stdin, which is what Node gives it there.
  const argv = linux
    ? ['/bin/sh', '-c', 'exec "$@" 3>&2', 'sh', script, '-qefc', inside, '/dev/null']
    : [
        '/bin/bash',
        '--norc',
        '-c',
        'exec "$@" 3>&2 < <(exec /bin/cat)',
        'sh',
        script,
        '-q',
        '/dev/null',
        '/bin/sh',
        '-c',
        inside,
      ];
  return { argv, cwd: request.cwd, env: { ...request.env, ...variables, SHELL: '/bin/sh' }, stdin: true };
}
