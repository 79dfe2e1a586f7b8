import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { isTable } from '../../gateway/registries/tools/documents.ts';
import { ignoring, messageOf } from '../../support/errors/convert.ts';
import { projectFileName } from '../plan/project.ts';
import { decode, readBytes } from '../plan/project-file.ts';
import { readImage } from '../plan/values.ts';

export interface DevContainer {
  readonly image?: string;
  /** The file that names the image. */
  readonly from?: string;
  /** What was not taken, and why. */
  readonly notes: readonly string[];
}

const byHand = `To use a container, put "image" in ${projectFileName}.`;
const without = (reason: string): DevContainer => ({ notes: [`No image was taken: ${reason} ${byHand}`] });

function settingsIn(name: string, bytes: Buffer): Record<string, unknown> {
  const [text, errors]: [string, ParseError[]] = [decode(name, bytes), []];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error)
    throw new Error(`${name} is not valid JSON on line ${text.slice(0, error.offset).split(/\r\n?|\n/).length}.`);
  if (!isTable(settings)) throw new Error(`${name} does not hold an object.`);
  return settings;
}

function described(name: string, settings: Record<string, unknown>): DevContainer {
  const { image, build, dockerFile, dockerComposeFile, features } = settings;
  if (dockerComposeFile) return without(`${name} uses Compose, which Sandbay does not run.`);
  if (dockerFile ?? (isTable(build) && build.dockerfile)) {
    return without(`${name} builds one from a Dockerfile, which Sandbay does not do. Build and tag it yourself.`);
  }
  if (typeof image !== 'string') return without(`${name} names none.`);
  if (image.includes('${')) return without(`the one in ${name} depends on a variable.`);
  const hasFeatures = isTable(features) && Object.keys(features).length > 0;
  return {
    image: readImage({ text: image, label: `"image" in ${name}` }),
    from: name,
    notes: hasFeatures ? [`The features in ${name} are not installed. Have set-up install what you need of them.`] : [],
  };
}

/** One that cannot be used does not keep a project from having a file. */
async function read(top: string, name: string): Promise<DevContainer | undefined> {
  try {
    const bytes = await readBytes(join(top, name));
    return bytes && described(name, settingsIn(name, bytes));
  } catch (error) {
    return without(messageOf(error));
  }
}

/** Looks in the places that the Dev Container specification names, in its order. */
export async function devContainerOf(top: string): Promise<DevContainer> {
  const main = (await read(top, '.devcontainer/devcontainer.json')) ?? (await read(top, '.devcontainer.json'));
  if (main) return main;
  const folders = (await readdir(join(top, '.devcontainer')).catch(ignoring('ENOENT', 'ENOTDIR', 'EACCES'))) ?? [];
  const all = await Promise.all(folders.sort().map((folder) => read(top, `.devcontainer/${folder}/devcontainer.json`)));
  const [first = { notes: [] }, ...rest] = all.filter((one) => one !== undefined);
  if (rest.every(({ image }) => image === first.image)) return first;
  const names = folders.filter((_, at) => all[at]).join(', ');
  return without(`.devcontainer has several configurations to choose from: ${names}.`);
}
