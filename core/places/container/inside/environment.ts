import { accountVariables, type Rows } from '../../../machine/shell/account.ts';
import { proxyNames } from '../engine/run-arguments.ts';

export type Variables = Record<string, string>;

/** Set by the shell on the way in. */
const incidental = /^(_|PWD|OLDPWD|SHLVL)$/;

/** The image's own, as the door found them. Without Node there is no door, and commands inherit them. */
function imageVariables(rows: Rows): Variables {
  const pairs = rows('env').flatMap((row) => {
    const [, name, value] = /^([^=\0]+)=([^\0]*)$/.exec(row.replace(/%25|%0A/g, decodeURIComponent)) ?? [];
    return name === undefined || incidental.test(name) || proxyNames.includes(name) ? [] : [[name, value]];
  });
  return Object.fromEntries(pairs);
}

/** What commands start from: the image's variables, and what programs expect of any login. */
export function baseEnvironment(rows: Rows): Variables {
  const image = imageVariables(rows);
  const [[HOME], [TMPDIR], [NODE_OPTIONS], [LANG]] = [rows('home'), rows('tmp'), rows('options'), rows('language')];
  return {
    SHELL: rows('bash').length > 0 ? '/bin/bash' : '/bin/sh',
    ...image,
    ...accountVariables(rows, { ...image, LANG }),
    ...(HOME && { HOME }),
    ...(TMPDIR && { TMPDIR }),
    ...(NODE_OPTIONS && { NODE_OPTIONS }),
  };
}
