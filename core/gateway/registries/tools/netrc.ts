import { join } from 'node:path';
import { type Login, readText, type Survey } from '../survey.ts';

/** The login that `.netrc` holds for exactly this host. Its `default` is no registry's own. */
export function netrcLogin({ env, home }: Survey, host: string): Login | undefined {
  const text = (readText(env.NETRC || join(home, '.netrc')) ?? '').replace(/^\s*#.*|^\s*macdef\b(.+\n)*/gm, '');
  const words = (text.match(/"(\\.|[^"\\])*"|\S+/g) ?? []).map((word) =>
    word.startsWith('"') ? word.slice(1, -1).replace(/\\(.)/g, '$1') : word,
  );
  let entry: Map<string, string> | undefined;
  for (let at = 0; at < words.length; at += 1) {
    const key = words[at] ?? '';
    if (entry && (key === 'machine' || key === 'default')) break;
    if (!/^(machine|login|user|password|account)$/.test(key)) continue;
    at += 1;
    const value = words[at] ?? '';
    if (key === 'machine' && value.toLowerCase() === host) entry = new Map();
    entry?.set(key, value);
  }
  const password = entry?.get('password');
  return password === undefined ? undefined : { user: entry?.get('login') ?? entry?.get('user') ?? '', password };
}
