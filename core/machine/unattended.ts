// It means the same to a program that splits it at spaces as to one that gives it to a shell.
const noEditor =
  'echo No editor opens without a terminal. To run a script, put it in VISUAL, or for git in GIT_EDITOR. Unchanged:';

const standIns: readonly Readonly<Record<string, string>>[] = [
  { EDITOR: noEditor, VISUAL: noEditor, GIT_EDITOR: noEditor },
  { PAGER: 'cat', GIT_PAGER: 'cat' },
];

/**
 * The variables that keep a command with no terminal from waiting on an editor or a pager. A user who sets one of
 * a kind gets none of that kind, since ours could outrank theirs.
 */
export const unattendedEnv = (usersNames: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    standIns.filter((kind) => !usersNames.some((name) => Object.hasOwn(kind, name))).flatMap(Object.entries),
  );
