import { diagnose } from '../../../core/command-kit.ts';
import { answer } from '../answer.ts';
import type { Command } from '../command.ts';
import { imageToCheck } from '../plan.ts';
import { choosePlace } from '../providers.ts';
import { columns, progress } from '../terminal.ts';

export const doctor: Command = {
  name: 'doctor',
  usage: '[flags]',
  summary: 'Tell what this machine and the one in --on have and lack, and how to mend it.',
  flags: ['cgroup', 'pod', 'image', 'repo', 'no-config'],

  async run(args) {
    const image = await imageToCheck(args);
    progress('Checking');
    const findings = await diagnose(choosePlace(args, image && { entries: [image] }).checks);
    const ok = findings.every(({ status }) => status !== 'missing');
    const titles = { caller: 'this machine', target: args.value('on') ?? 'container' };
    const rows = findings.flatMap(({ where, name, status, detail, remedy }) => [
      ...detail.split('\n').map((line, at) => (at === 0 ? [titles[where], name, status, line] : ['', '', '', line])),
      ...(remedy?.split('\n').map((line) => ['', '', '', line]) ?? []),
    ]);
    await answer(args, { ok, findings }, columns(rows));
    return ok ? 0 : 1;
  },
};
