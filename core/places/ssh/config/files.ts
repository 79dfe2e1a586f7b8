import { globSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import SSHConfig, { type Directive, LineType } from 'ssh-config';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { Destination } from './destination.ts';
import { matchesPatterns } from './patterns.ts';
import { expandPath, expandTokens, readText, tokensOf, type Values } from './values.ts';

interface Reading {
  readonly destination: Destination;
  readonly values: Values;
  readonly signal: AbortSignal | undefined;
  /** `Match final` asks for a second pass, in which it holds. */
  pass: 'first' | 'repeat' | 'final';
}

/** OpenSSH's own limit. */
const deepestInclude = 16;

const unreadable = (file: string, problem: string): SandboxError =>
  new SandboxError('InvalidInput', `Cannot read the SSH config ${file}: ${problem}.`);

const flatten = (config: SSHConfig): Directive[] =>
  [...config].flatMap((line) =>
    line.type === LineType.DIRECTIVE ? [line, ...('config' in line ? flatten(line.config) : [])] : [],
  );

const wordsOf = ({ value }: Directive): string[] => (Array.isArray(value) ? value.map(({ val }) => val) : [value]);

/** A command's quotes and spaces are the shell's to read, so the parser gets it as one word. */
const shieldCommands = (text: string): string =>
  text.replace(
    /^([ \t]*proxycommand)[ \t=]+(.*)$/gim,
    (_, keyword, command) => `${keyword} ${Buffer.from(command.trim()).toString('hex')}`,
  );

const commandOf = (line: Directive): string => Buffer.from(wordsOf(line).join(''), 'hex').toString();

async function matchHolds(reading: Reading, file: string, words: string[]): Promise<boolean> {
  const tokens = tokensOf(reading.destination, reading.values);
  const subjects = new Map(
    Object.entries({
      host: tokens.h.toLowerCase(),
      originalhost: tokens.n.toLowerCase(),
      user: tokens.r,
      localuser: tokens.u,
    }),
  );
  let holds = true;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const criterion = word.replace(/^!/, '').toLowerCase();
    const subject = subjects.get(criterion);
    let result = true;
    if (criterion === 'final' && reading.pass === 'first') reading.pass = 'repeat';
    if (criterion === 'final' || criterion === 'canonical') result = reading.pass === 'final';
    else if (subject !== undefined) {
      const patterns = words.shift() ?? '';
      result = matchesPatterns((criterion.endsWith('host') ? patterns.toLowerCase() : patterns).split(','), subject);
    } else if (criterion === 'exec') {
      const command = expandTokens(words.shift() ?? '', tokens);
      const cancel = reading.signal && { cancelSignal: reading.signal };
      result =
        holds &&
        !(await execa(command, { shell: process.env.SHELL || true, stdio: 'ignore', reject: false, ...cancel })).failed;
    } else if (criterion !== 'all') throw unreadable(file, `"Match ${criterion}" needs OpenSSH's client. Install it`);
    holds &&= result !== word.startsWith('!');
  }
  return holds;
}

/** The library parses. Its own evaluation has no Include, so that is done here. */
async function apply(reading: Reading, file: string, base: string, depth = 0): Promise<void> {
  if (depth > deepestInclude) throw unreadable(file, 'it includes itself');
  const { destination, values } = reading;
  let active = true;
  for (const line of flatten(SSHConfig.parse(shieldCommands((await readText(file)) ?? '')))) {
    const [keyword, words] = [line.param.toLowerCase(), wordsOf(line)];
    const tokens = () => tokensOf(destination, values);
    if (keyword === 'host') active = matchesPatterns(words, reading.pass === 'final' ? tokens().h : destination.host);
    else if (keyword === 'match') active = await matchHolds(reading, file, words);
    else if (!active) continue;
    else if (keyword === 'include') {
      for (const pattern of words) {
        const found = globSync(resolve(base, expandPath(pattern, tokens())));
        for (const included of found.sort()) await apply(reading, included, base, depth + 1);
      }
    } else if (keyword === 'identityfile')
      values.set(keyword, [...new Set([...(values.get(keyword) ?? []), ...words])]);
    else if (keyword === 'proxycommand' || keyword === 'proxyjump') {
      // Whichever comes first rules the other out.
      if (!values.has('proxycommand') && !values.has('proxyjump'))
        values.set(keyword, keyword === 'proxyjump' ? words : [commandOf(line)]);
    } else if (!values.has(keyword)) values.set(keyword, words);
  }
}

/** Reads the config on a machine without OpenSSH's client. */
export async function readConfigFiles(
  destination: Destination,
  configFile: string | undefined,
  signal: AbortSignal | undefined,
): Promise<Values> {
  const values: Values = new Map();
  if (destination.username !== undefined) values.set('user', [destination.username]);
  if (destination.port !== undefined) values.set('port', [String(destination.port)]);
  if (configFile === 'none') return values;

  const reading: Reading = { destination, values, signal, pass: 'first' };
  async function readAll(): Promise<void> {
    const own = join(homedir(), '.ssh');
    await apply(reading, configFile ?? join(own, 'config'), own);
    if (configFile === undefined) await apply(reading, '/etc/ssh/ssh_config', '/etc/ssh');
  }
  await readAll();
  if (reading.pass === 'repeat') {
    reading.pass = 'final';
    await readAll();
  }
  return values;
}
