import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { commandLine } from '../../machine/shell/quote.ts';
import { errnoOf, toSandboxError } from '../../support/errors/convert.ts';
import { SandboxError } from '../../support/errors/sandbox-error.ts';
import { type Project, projectFileName } from '../plan/project.ts';
import { projectFileOf } from '../plan/project-file.ts';
import { review } from '../plan/trust.ts';
import { type DevContainer, devContainerOf } from './devcontainer.ts';
import { ecosystems } from './ecosystems.ts';
import { isInstalled, type Recipe } from './recipe.ts';
import { foldersOf } from './tree.ts';

export interface Initialized {
  readonly path: string;
  /** The files that the image and the set-up were taken from. */
  readonly found: readonly string[];
  readonly image: string | undefined;
  /** What of a `devcontainer.json` was not taken, and why. */
  readonly notes: readonly string[];
  readonly setup: readonly string[];
  readonly check: string | undefined;
  /** The programs that set-up needs and that are not on PATH. Those of an image are not known. */
  readonly missing: readonly string[];
}

const schemaPath = './node_modules/sandbay/dist/schema.json';
const withoutEngine = `The image needs Docker or Podman, and neither is on your PATH. For a jail, take "image" out of ${projectFileName}, or add --on native.`;

/** A folder inside one that has a recipe is taken for a member of its workspace. */
async function recipesOf(project: Project): Promise<Recipe[]> {
  const folders = await foldersOf(project);
  const recipes: Recipe[] = [];
  for (const ecosystem of ecosystems) {
    const covered: string[] = [];
    for (const folder of folders) {
      const { path } = folder;
      if (covered.some((outer) => outer === '.' || path.startsWith(`${outer}/`))) continue;
      const recipe = await ecosystem(folder);
      if (!recipe) continue;
      covered.push(path);
      const enter = path === '.' ? '' : `${commandLine(['cd', `./${path}`])} && `;
      recipes.push({
        ...recipe,
        from: posix.join(path, recipe.from),
        commands: recipe.commands.map((one) => enter + one),
        check: recipe.check && (enter ? `(${enter}${recipe.check})` : recipe.check),
      });
    }
  }
  return recipes;
}

const checkOf = (recipes: readonly Recipe[]): string | undefined =>
  recipes.flatMap(({ check }) => check ?? []).join(' && ') || undefined;

const textOf = (recipes: readonly Recipe[], { image }: DevContainer, hasSchema: boolean): string =>
  [
    '{',
    ...(hasSchema ? [`  "$schema": "${schemaPath}",`] : []),
    ...(image
      ? [
          '  // Sandboxes are containers of this image. Without it, they are jails.',
          `  "image": ${JSON.stringify(image)},`,
        ]
      : []),
    '  // These run once, with your registries in reach, and again when a lock file changes.',
    ...recipes.flatMap(({ note }) => (note ? [`  // ${note}`] : [])),
    `  "setup": ${JSON.stringify(
      recipes.flatMap(({ commands }) => commands),
      null,
      2,
    ).replaceAll('\n', '\n  ')},`,
    ...(checkOf(recipes)
      ? ['  // `sandbay try` judges each attempt by this.', `  "check": ${JSON.stringify(checkOf(recipes))},`]
      : []),
    '  // The program reaches these hosts, and no others. Write "example.com", "example.com:443" or a group such as "@npm".',
    '  "allowHosts": []',
    '}',
    '',
  ].join('\n');

/** Writes a project file from the lock files and manifests that git tracks, and trusts it. */
export async function initProject(project: Project, replace: boolean): Promise<Initialized> {
  const path = join(project.top, projectFileName);
  const recipes = await recipesOf(project);
  const devContainer = await devContainerOf(project.top);
  const { image, from, notes } = devContainer;
  const text = textOf(recipes, devContainer, existsSync(join(project.top, schemaPath)));
  try {
    // Removed first, so that a link in its place does not lead the write elsewhere.
    if (replace) await rm(path, { force: true });
    await writeFile(path, text, { flag: 'wx' });
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw toSandboxError(error, `write ${path}`);
    throw new SandboxError(
      'AlreadyExists',
      `${path} exists. Accept it with \`sandbay trust\`, or replace it with --force.`,
    );
  }
  // It is this text that is trusted, and not what the file may hold by now.
  await (await review(await projectFileOf(path, Buffer.from(text)))).accept();
  return {
    path,
    found: [...(from ? [from] : []), ...recipes.map((recipe) => recipe.from)],
    image,
    notes: image && !['docker', 'podman'].some(isInstalled) ? [...notes, withoutEngine] : notes,
    setup: recipes.flatMap(({ commands }) => commands),
    check: checkOf(recipes),
    missing: [...new Set(recipes.map(({ needs }) => needs))].filter((program) => !image && !isInstalled(program)),
  };
}
