import type { EngineAddress } from '../../../support/generated/types.ts';
import { ask, attemptOn, refusal, saysMissing } from './command.ts';

export type Marks = Readonly<Record<string, string>>;

/** A container or an image, in the terms that Docker and Podman share. */
export interface Inspected {
  readonly id: string;
  readonly labels: Marks;
  readonly createdAt: number;
  readonly image: string;
  readonly tags: readonly string[];
  readonly running: boolean;
  readonly finishedAt: number;
  /** What it has written over its image. Only with `--size`. */
  readonly bytes: number | undefined;
}

type Kind = 'container' | 'image';

const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (typeof inner === 'object' && inner ? Reflect.get(inner, key) : undefined), value);

const bare = (id: unknown): string => String(id).replace(/^sha256:/, '');

function read(raw: unknown): Inspected {
  const [labels, tags, bytes] = [at(raw, 'Config', 'Labels'), at(raw, 'RepoTags'), at(raw, 'SizeRw')];
  return {
    id: bare(at(raw, 'Id')),
    labels: Object.fromEntries(Object.entries(labels ?? {}).map(([name, value]) => [name, String(value)])),
    createdAt: Date.parse(String(at(raw, 'Created'))),
    image: bare(at(raw, 'Image')),
    tags: Array.isArray(tags) ? tags.map(String) : [],
    running: at(raw, 'State', 'Running') === true,
    finishedAt: Date.parse(String(at(raw, 'State', 'FinishedAt'))) || 0,
    bytes: typeof bytes === 'number' ? bytes : undefined,
  };
}

/** Leaves out those that do not exist. */
export async function inspect(
  engine: EngineAddress,
  kind: Kind,
  args: readonly string[],
  signal?: AbortSignal,
): Promise<Inspected[]> {
  const outcome = await attemptOn(engine, [kind, 'inspect', ...args], { signal });
  if (!outcome.succeeded && !saysMissing(outcome)) throw refusal(engine, `inspect a ${kind}`, outcome);
  const all: unknown = JSON.parse(outcome.stdout.trim() || '[]');
  return Array.isArray(all) ? all.map(read) : [];
}

export const bears = ({ labels }: Inspected, marks: Marks): boolean =>
  Object.entries(marks).every(([name, value]) => labels[name] === value);

/** All that have these labels, in two calls however many they are. */
export async function labelled(
  engine: EngineAddress,
  kind: Kind,
  marks: Marks,
  signal?: AbortSignal,
): Promise<Inspected[]> {
  const filters = Object.entries(marks).map(([name, value]) => `--filter=label=${name}=${value}`);
  const listed = await ask(engine, `list its ${kind}s`, [kind, 'ls', '-aq', '--no-trunc', ...filters], signal);
  const ids = [...new Set(listed.match(/[0-9a-f]{64}/g))];
  return ids.length === 0 ? [] : (await inspect(engine, kind, ids, signal)).filter((one) => bears(one, marks));
}
