/** Leaves out what is hard to see or to type: case, accents, and the kind of a space, dash or quote. */
const plain = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/[\p{M}\p{Cf}\p{Cc}\p{Pd}\p{Quotation_Mark}\s_]/gu, '');

const stem = (name: string): string => name.replace(/(?<=.)\.[^.]*$/, '');

/** Whether one character is added, dropped, changed, or swapped with the next. */
function oneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  const agreeAfter = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && agreeAfter(2, 2);
  return swapped || agreeAfter(1, 0) || agreeAfter(0, 1) || agreeAfter(1, 1);
}

/** The few names that come closest to the wanted one, if any is close. */
export function nearNames(wanted: string, names: readonly string[]): string[] {
  const target = plain(wanted);
  const others = names.filter((name) => name !== wanted).map((name) => ({ name, text: plain(name) }));
  const tests: ((text: string) => boolean)[] = [
    (text) => text === target,
    (text) => stem(text) === stem(target) || stem(text) === target,
    (text) => stem(target).length > 2 && oneSlipApart(text, target),
  ];
  const closest = tests.map((isNear) => others.filter(({ text }) => isNear(text))).find((near) => near.length > 0);
  return (closest ?? [])
    .map(({ name }) => name)
    .sort()
    .slice(0, 3);
}

/** As the JSON string that a model would send, with an escape for each character that it could not tell by sight. */
export const spelledOut = (path: string): string =>
  JSON.stringify(path).replaceAll(/(?! )[\p{Z}\p{C}\p{M}]/gu, (character) =>
    character.replaceAll(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
