/** The texts of each kind among a script's output. */
export type Rows = (kind: string) => string[];

export const rowsOf =
  (output: string, cue: string): Rows =>
  (kind) =>
    output.split('\n').flatMap((row) => (row.startsWith(`${cue} ${kind} `) ? row.slice(`${cue} ${kind} `.length) : []));

const canonical = (locale: string): string => locale.toLowerCase().replace('utf-8', 'utf8');

/** `installed` is absent where there is no `locale` to ask. That is musl, which takes any name for UTF-8. */
function language(chosen: string | undefined, installed: readonly string[] | undefined): string | undefined {
  const find = (name: string): string | undefined => installed?.find((one) => canonical(one) === canonical(name));
  if (chosen && !/^(C|POSIX)$/.test(chosen) && (installed === undefined || find(chosen))) return chosen;
  if (installed === undefined || find('C.UTF-8')) return 'C.UTF-8';
  return find('en_US.UTF-8') ?? installed.find((one) => canonical(one).endsWith('.utf8')) ?? chosen;
}

/** What programs expect of any login, and a bare link such as `docker exec` leaves out. The machine's choice wins. */
export function accountVariables(
  rows: Rows,
  env: Readonly<Record<string, string | undefined>>,
): Record<string, string> {
  const USER = env.USER || rows('user')[0] || rows('uid')[0];
  const LANG = language(env.LANG, rows('locales')[0]?.split(' '));
  return { ...(USER && { USER, LOGNAME: env.LOGNAME || USER }), ...(LANG && { LANG }) };
}
