import { messageOf } from '../../core/support/errors/convert.ts';
import { burst, crowd } from './crowd.ts';
import { jobs } from './growth/jobs.ts';
import { growth } from './growth/measure.ts';
import { idleJails } from './idle.ts';
import { trials } from './limits/index.ts';
import { plantedLeak, soak } from './soak.ts';
import { type Check, onStage } from './stage.ts';

const parts: Record<string, Record<string, Check>> = {
  sandboxes: { local: crowd('local', 100), native: crowd('native', 100), idle: idleJails(300) },
  commands: { local: burst('local', 500), native: burst('native', 500) },
  soak: { plantedLeak, flat: soak(50_000) },
  limits: trials,
  growth: Object.fromEntries(Object.entries(jobs).map(([name, job]) => [name, growth(job)])),
};

const checks = Object.entries(parts).flatMap(([part, members]) =>
  Object.entries(members).map(([member, check]) => ({ names: [part, `${part}/${member}`], check })),
);
const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !checks.some(({ names }) => names.includes(name)));
if (unknown !== undefined) {
  const known = Object.keys(parts).join(', ');
  console.error(`There is no part "${unknown}". Name some of ${known}, or one check, such as limits/processes.`);
  process.exit(2);
}

for (const { names, check } of checks) {
  if (chosen.length > 0 && !names.some((name) => chosen.includes(name))) continue;
  const began = performance.now();
  const [verdict, seen] = await onStage(check).then(
    (text) => ['ok', text],
    (error) => ['FAILED', messageOf(error).slice(0, 2000)],
  );
  if (verdict !== 'ok') process.exitCode = 1;
  console.log(`${verdict} ${names[1]} (${((performance.now() - began) / 1000).toFixed(1)} s): ${seen}`);
}
