import { writeSync } from 'node:fs';
import { flushCompileCache } from 'node:module';
import { createInterface } from 'node:readline';
import { SandboxError } from '../../../core/index.ts';
import { type Journal, now } from '../journal.ts';
import { perform } from './steps.ts';

const note = (facts: Journal): void => void writeSync(1, `${JSON.stringify(facts)}\n`);

for await (const line of createInterface({ input: process.stdin })) {
  note({ began: now() });
  try {
    await perform(JSON.parse(line), note);
    note({ ended: now() });
  } catch (error) {
    if (!SandboxError.isInstance(error)) throw error;
    note({ ended: now(), error: { code: error.code, message: error.message } });
  }
  // Node would write it only at an exit, and callers are killed.
  flushCompileCache();
}
