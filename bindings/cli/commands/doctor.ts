import { diagnose, unwrap } from '../../../core/command-kit.ts';
import type { Command } from '../command.ts';
import { choosePlace } from '../providers.ts';
import { columns, print, printJson, progress } from '../terminal.ts';

export const doctor: Command = {
  name: 'doctor',
  usage: '[flags]',
  summary: 'Tell what this machine and the one in --on have and lack, and how to mend it.',
  flags: [],
  operands: { least: 0, most: 0 },

  async run(args) {
    progress('Checking');
    const findings = await diagnose(choosePlace(args).checks);
    const ok = findings.every(({ status }) => status !== 'missing');
    const titles = { caller: 'this machine', target: args.value('on') ?? '' };
    const rows = findings.flatMap(({ where, name, status, detail, remedy }) => [
      ...detail.split('\n').map((line, at) => (at === 0 ? [titles[where], name, status, line] : ['', '', '', line])),
      ...(remedy?.split('\n').map((line) => ['', '', '', line]) ?? []),
    ]);
    await unwrap(args.has('json') ? printJson({ ok, findings }) : print(columns(rows)));
    return ok ? 0 : 1;
  },
};
