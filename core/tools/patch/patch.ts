import { toSandboxError } from '../../errors/convert.ts';
import { SandboxError } from '../../errors/sandbox-error.ts';
import type { PatchToolInput } from '../../generated/types.ts';
import type { Call } from '../call.ts';
import { writing } from '../hooks.ts';
import { headAndTail } from '../output.ts';
import { type Located, locateForWriting } from '../paths.ts';
import { parsePatch, type Section } from './parse.ts';
import { Plan } from './plan.ts';
import { transact } from './transaction.ts';

interface Change {
  readonly section: Section;
  readonly file: Located;
  readonly destination: Located | undefined;
}

/** An edit goes through a link. Adding, moving and deleting are about the name itself. */
async function locateChange(call: Call, section: Section): Promise<Change> {
  const moveTo = section.kind === 'Update' && section.moveTo !== section.path ? section.moveTo : undefined;
  const [file, destination] = await Promise.all([
    locateForWriting(call, section.path, section.kind === 'Update' && moveTo === undefined),
    moveTo === undefined ? undefined : locateForWriting(call, moveTo, false),
  ]);
  return { section, file, destination };
}

/** Adds a change to the plan, and words it. */
async function planChange(plan: Plan, { section, file, destination }: Change): Promise<string> {
  if (section.kind === 'Add') {
    await plan.add(file, section.content);
    return `Added ${file.name}`;
  }
  if (section.kind === 'Delete') {
    plan.delete(file);
    return `Deleted ${file.name}`;
  }
  const edits = section.hunks.length > 0 || destination === undefined;
  if (edits) await plan.update(file, section.hunks);
  if (destination === undefined) return `Updated ${file.name}`;
  await plan.move(file, destination);
  return `${edits ? 'Updated and moved' : 'Moved'} ${file.name} to ${destination.name}`;
}

function beforeAnyWrite(thrown: unknown): never {
  const { code, message, details, cause } = toSandboxError(thrown);
  throw new SandboxError(code, `No file was changed. ${message}`, { details, cause });
}

export async function patch(call: Call, input: PatchToolInput): Promise<string> {
  const sections = parsePatch(input.patch);
  const changes = await Promise.all(sections.map((section) => locateChange(call, section))).catch(beforeAnyWrite);
  const all = changes.flatMap(({ file, destination }) => (destination ? [file, destination] : [file]));
  const located = new Map(all.map((one) => [one.path, one]));
  const edited = changes.filter(({ section }) => section.kind === 'Update' && section.hunks.length > 0);
  const paths = [...located.keys()];

  return writing(call, paths, async () => {
    const plan = new Plan(call);
    const summary: string[] = [];
    const editedPaths = edited.map(({ file }) => file.path);
    await plan.survey([...located.values()], editedPaths).catch(beforeAnyWrite);
    for (const change of changes) summary.push(await planChange(plan, change).catch(beforeAnyWrite));
    const notes = await transact(plan.steps, call.signal);
    return { text: headAndTail([...summary, ...notes].join('\n')), files: paths.filter((path) => plan.exists(path)) };
  });
}
