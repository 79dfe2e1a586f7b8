import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { aiSdk } from '../bindings/ai-sdk/mapping.ts';
import { effect } from '../bindings/effect/mapping.ts';
import { tanstack } from '../bindings/tanstack/mapping.ts';
import { spec } from '../spec/index.ts';
import { emitDeclaredReasons, emitReasons } from './bindings/reasons.ts';
import { declarations, emitShim } from './bindings/shim.ts';
import { emitBindingTools } from './bindings/tools.ts';
import { emitChecks } from './core/checks.ts';
import { emitGuards } from './core/guards.ts';
import { emitPlanKeys, emitPlanSchema } from './core/plan.ts';
import { emitReference } from './core/reference.ts';
import { emitShellMachine } from './core/shell.ts';
import { emitTools } from './core/tools.ts';
import { emitPublicTypes, emitTypes } from './core/types.ts';
import { emitWire } from './core/wire.ts';
import { buildModel } from './model.ts';
import { type GeneratedFiles, projectRoot } from './source-file.ts';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });

async function format(path: string, input: string): Promise<string> {
  if (path.endsWith('.md')) return input;
  const options = { cwd: projectRoot, input, preferLocal: true, stripFinalNewline: false };
  return (await execa('biome', ['format', `--stdin-file-path=${path}`], options)).stdout;
}

async function update(path: string, source: string): Promise<void> {
  const text = await format(path, source);
  const target = join(projectRoot, path);
  if (text === (await readFile(target, 'utf8').catch(() => undefined))) return;
  if (values.check) {
    console.error(`${path} is stale. Run \`npm run generate\`.`);
    process.exitCode = 1;
    return;
  }
  await mkdir(dirname(target), { recursive: true });
  await writeFile(target, text);
  console.log(`Wrote ${path}`);
}

const model = buildModel(spec);
const files: GeneratedFiles = {
  'core/support/generated/types.ts': emitTypes(model),
  'core/support/generated/public-types.ts': emitPublicTypes(model),
  'core/support/generated/checks.ts': emitChecks(model),
  'core/support/generated/guards.ts': emitGuards(model),
  'core/tools/generated/definitions.ts': emitTools(model),
  'core/support/generated/plan.ts': emitPlanKeys(model),
  'core/support/generated/schema.json': emitPlanSchema(model),
  ...emitWire(model, { handle: model.machine, source: 'spec/machine.ts', folder: 'core/machine/host/generated' }),
  ...emitWire(model, { handle: model.supervisor, source: 'spec/supervisor.ts', folder: 'core/supervisor/generated' }),
  'core/machine/shell/generated/machine.ts': emitShellMachine(model),
  'bindings/effect/reasons.generated.ts': emitReasons(),
  'bindings/effect/declared.generated.ts': emitDeclaredReasons(model),
  'bindings/ai-sdk/tools.generated.ts': emitBindingTools(model),
  'bindings/tanstack/tools.generated.ts': emitBindingTools(model),
  'bindings/effect/tools.generated.ts': emitBindingTools(model, { handlers: true }),
};
const project = declarations();
for (const binding of [aiSdk, tanstack, effect]) {
  try {
    files[`bindings/${binding.name}/shim.generated.ts`] = emitShim(binding, model, project);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
await Promise.all(Object.entries(files).map(([path, source]) => update(path, source)));

// The command and the cases import the core, so they can be loaded only once its generated files are there.
const { commandReference } = await import('./core/command-reference.ts');
await update('docs/reference.md', emitReference(model, await commandReference()));
const { missingCases } = await import('./cases/coverage.ts');
for (const problem of missingCases(spec.handles)) {
  console.error(`${problem} Add one in conformance/cases/.`);
  process.exitCode = 1;
}
