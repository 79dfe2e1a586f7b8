import type { Command } from '../command.ts';
import { conformance } from './conformance.ts';
import { diff } from './diff.ts';
import { doctor } from './doctor.ts';
import { exec } from './exec.ts';
import { ls } from './ls.ts';
import { rm, stop } from './manage.ts';
import { mcp } from './mcp.ts';
import { init, trust } from './project.ts';
import { run } from './run.ts';
import { shell } from './shell.ts';

export const commands: readonly Command[] = [
  run,
  exec,
  shell,
  mcp,
  init,
  trust,
  ls,
  diff,
  stop,
  rm,
  doctor,
  conformance,
];
