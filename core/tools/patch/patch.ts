import { posix } from 'node:path';
import { toSandboxError } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import type { PatchToolInput } from '../../support/generated/types.ts';
import { isWithin } from '../../support/paths.ts';
import type { Call } from '../call.ts';
import { type Outcome, writing } from '../hooks.ts';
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
    await plan.delete(file);
    return `Deleted ${file.name}`;
  }
  const edits = section.hunks.length > 0 || destination === undefined;
  if (edits) await plan.update(file, section.hunks);
  if (destination === undefined) return `Updated ${file.name}`;
  await plan.move(file, destination);
  return `${edits ? 'Updated and moved' : 'Moved'} ${file.name} to ${destination.name}`;
}

/** Paths are resolved before any change, so one through a link that is deleted first would reach the old target. */
function checkDeletedLinks({ root }: Call, changes: readonly Change[]): void {
  const deleted: { readonly written: string; readonly file: Located }[] = [];
  const check = (given: string, { path }: Located): void => {
    const link = deleted.find(
      ({ written, file }) => isWithin(posix.resolve(root, given), written) && !isWithin(path, file.path),
    );
    if (link === undefined) return;
    const message = `No file was changed. ${given} leads through the link ${link.file.name}, which this patch deletes. Use two patches.`;
    throw new SandboxError('InvalidInput', message);
  };
  for (const { section, file, destination } of changes) {
    check(section.path, file);
    if (section.kind === 'Update' && section.moveTo && destination) check(section.moveTo, destination);
    if (section.kind === 'Delete') deleted.push({ written: posix.resolve(root, section.path), file });
  }
}

/** The paths that hold no file once all changes are made. */
function removedPaths(changes: readonly Change[]): Set<string> {
  const removed = new Set<string>();
  for (const { section, file, destination } of changes) {
    if (section.kind === 'Delete' || destination) removed.add(file.path);
    if (section.kind !== 'Delete') removed.delete((destination ?? file).path);
  }
  return removed;
}

function beforeAnyWrite(thrown: unknown): never {
  const { code, message, details, cause } = toSandboxError(thrown);
  throw new SandboxError(code, `No file was changed. ${message}`, { details, cause });
}

export async function patch(call: Call, input: PatchToolInput): Promise<string> {
  const sections = parsePatch(input.patch);
  const changes = await Promise.all(sections.map((section) => locateChange(call, section))).catch(beforeAnyWrite);
  checkDeletedLinks(call, changes);
  const all = changes.flatMap(({ file, destination }) => (destination ? [file, destination] : [file]));
  const located = new Map(all.map((one) => [one.path, one]));
  const edited = changes.filter(({ section }) => section.kind === 'Update' && section.hunks.length > 0);
  const paths = [...located.keys()];
  const removed = removedPaths(changes);

  const write = async (): Promise<Outcome> => {
    const plan = new Plan(call);
    const summary: string[] = [];
    const editedPaths = edited.map(({ file }) => file.path);
    await plan.survey([...located.values()], editedPaths).catch(beforeAnyWrite);
    for (const change of changes) summary.push(await planChange(plan, change).catch(beforeAnyWrite));
    const notes = await transact(plan.steps, call.signal);
    return { text: headAndTail([...summary, ...notes].join('\n')), files: paths.filter((path) => !removed.has(path)) };
  };
  return writing(call, paths, write, removed);
}
