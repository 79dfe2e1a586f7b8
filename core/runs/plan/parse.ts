import { distance } from 'fastest-levenshtein';
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { runPlan } from '../../support/generated/checks.ts';
import { planKeys } from '../../support/generated/plan.ts';
import { explain } from '../../support/validation/explain.ts';
import type { Entry, PlanKey } from './entries.ts';
import { projectFileName } from './project.ts';

const isKey = (name: string): name is PlanKey => Object.hasOwn(planKeys, name);
const keys = Object.keys(planKeys).filter(isKey);
const folded = (name: string): string => name.toLowerCase().replaceAll(/[^a-z]/g, '');
const inWords = (name: string): string => name.replaceAll(/(?<=.)[A-Z]/g, ' $&').toLowerCase();

/** By the key's own name, or by its flag's. */
function nearestKey(name: string): PlanKey | undefined {
  const gap = (key: PlanKey): number =>
    Math.min(...[key, planKeys[key].flag].map((known) => distance(folded(name), folded(known))));
  return keys.toSorted((one, other) => gap(one) - gap(other))[0];
}

const textOf = (node: Node): string => (node.type === 'object' ? JSON.stringify(getNodeValue(node)) : node.value);

/** The parts of a value that a flag would give one at a time. */
function partsOf(value: Node): { text: string; node: Node }[] {
  if (value.type === 'boolean') return value.value ? [{ text: '', node: value }] : [];
  if (value.type === 'property') return [{ text: value.children?.map(textOf).join('=') ?? '', node: value }];
  return value.children?.flatMap(partsOf) ?? [{ text: String(value.value), node: value }];
}

function childOf(node: Node, step: string): Node {
  const property = node.children?.find(({ children }) => children?.[0]?.value === step);
  return (node.type === 'array' ? node.children?.[Number(step)] : property?.children?.[1]) ?? node;
}

/** Reads JSON with comments and trailing commas. Each mistake is told with its line. */
export function parsePlan(text: string, base: string): Entry[] {
  const breaks = [...text.matchAll(/\r\n|\r|\n/g)].map(({ index }) => index);
  const where = (offset: number): string => `${projectFileName}, line ${breaks.findLastIndex((at) => at < offset) + 2}`;
  const mistake = ({ offset }: { offset: number }, problem: string): SandboxError =>
    new SandboxError('InvalidInput', `${where(offset)}: ${problem}`);

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const near = text.slice(error.offset, error.offset + Math.min(error.length, 20));
    const problem = inWords(printParseErrorCode(error.error));
    throw mistake(
      error,
      `${problem} ${near ? `at ${JSON.stringify(near)}` : 'at the end'}. It must be JSON, with double quotes.`,
    );
  }
  if (tree && tree.type !== 'object') throw mistake(tree, 'it must hold one object, such as {"setup": "npm ci"}.');

  const seen = new Set<string>();
  return (tree?.children ?? []).flatMap(({ children: [name, value] = [] }) => {
    const key = String(name?.value);
    if (!name || !value || key === '$schema') return [];
    if (!isKey(key)) {
      throw mistake(name, `there is no key ${JSON.stringify(key.slice(0, 80))}. The nearest is "${nearestKey(key)}".`);
    }
    if (seen.has(key)) throw mistake(name, `"${key}" is there twice. Join the two.`);
    seen.add(key);
    const problem = runPlan({ [key]: getNodeValue(value) });
    if (problem) throw mistake(problem.path.slice(1).reduce(childOf, value), `${explain(problem, 'the file')}.`);
    return partsOf(value).map(({ text, node }) => ({ key, text, label: `"${key}" (${where(node.offset)})`, base }));
  });
}
