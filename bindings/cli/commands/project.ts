import {
  escapeControls,
  isRemoteUrl,
  loadInit,
  locateProject,
  type Project,
  type ProjectFile,
  projectFileName,
  readProjectFile,
  review,
  SandboxError,
} from '../../../core/command-kit.ts';
import { answer } from '../answer.ts';
import type { Arguments } from '../arguments.ts';
import type { Command } from '../command.ts';
import { usageError } from '../flags.ts';
import { tell } from '../terminal.ts';
import { grantLines } from '../trust.ts';

function projectFrom(args: Arguments): Promise<Project> {
  const repo = args.value('repo') ?? '.';
  if (isRemoteUrl(repo)) throw usageError(`--repo must be a folder here: only there is ${projectFileName} read.`);
  return locateProject(repo);
}

async function fileOf(project: Project): Promise<ProjectFile> {
  const file = await readProjectFile(project);
  if (file) return file;
  throw new SandboxError('NotFound', `${project.top} has no ${projectFileName}. Write one with \`sandbay init\`.`);
}

export const init: Command = {
  name: 'init',
  usage: '[flags]',
  summary: `Write ${projectFileName} from the project’s lock files, and trust it.`,
  flags: ['repo', 'force'],
  placeless: true,

  async run(args) {
    const { initProject } = await loadInit();
    const written = await initProject(await projectFrom(args), args.has('force'));
    const { path, found, image, notes, setup, check, missing } = written;
    const from = found.length > 0 ? ` from ${found.join(', ')}` : '';
    const lines = [
      `Wrote ${path}${from}, and trusted it.`,
      ...(image ? ['Its sandboxes are containers of the image:', `  ${image}`] : []),
      setup.length > 0 ? 'Its set-up is:' : 'Git tracks no lock file or manifest here, so it has no set-up.',
      ...setup.map((command) => `  ${command}`),
      ...(check ? ['Its check is:', `  ${check}`] : []),
    ];
    await answer(args, written, `${lines.map(escapeControls).join('\n')}\n`);
    for (const note of notes) tell(note);
    if (missing.length > 0) tell(`Set-up needs what is not on your PATH: ${missing.join(', ')}.`);
    return 0;
  },
};

export const trust: Command = {
  name: 'trust',
  usage: '[flags]',
  summary: `Accept ${projectFileName} as it is now, and show what it grants.`,
  flags: ['repo'],
  placeless: true,

  async run(args) {
    const file = await fileOf(await projectFrom(args));
    const { grants, accept } = await review(file);
    await accept();
    const heading = `Trusted ${escapeControls(file.path)}. It ${grants.length > 0 ? 'will:' : 'grants nothing.'}`;
    const text = `${[heading, ...grantLines(grants)].join('\n')}\n`;
    await answer(args, { path: file.path, grants: grants.map(({ what }) => what) }, text);
    return 0;
  },
};
