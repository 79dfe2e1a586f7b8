import { type Finding, gitFinding } from './findings.ts';

const where = 'target';

function nodeFinding(version: string | undefined): Finding {
  if (version && Number.parseInt(version, 10) >= 18) return { where, name: 'node', status: 'ok', detail: version };
  const detail = `${version ? `${version} is too old` : 'Not found'}, so calls are slower, and there are no terminals, ports or network.`;
  return { where, name: 'node', status: 'limited', detail, remedy: 'Put Node 18 or later on the image’s PATH.' };
}

/** From what `look.sh` has printed in an image. */
export function programFindings(stdout: string): Finding[] {
  const versionOf = (program: string): string | undefined =>
    new RegExp(`^${program} [a-z ]*(\\d[\\w.]{0,40})`, 'm').exec(stdout)?.[1];
  const git = gitFinding(where, versionOf('git'));
  return [
    nodeFinding(versionOf('node')),
    git.remedy ? { ...git, remedy: git.remedy.replace(/\.$/, ' in the image.') } : git,
  ];
}
