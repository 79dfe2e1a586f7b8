import { join } from 'node:path';
import Type from 'typebox';
import { describe, expect, test } from 'vitest';
import { aiSdk } from '../../bindings/ai-sdk/mapping.ts';
import { effect } from '../../bindings/effect/mapping.ts';
import { spec } from '../../spec/index.ts';
import { buildModel } from '../model.ts';
import { projectRoot } from '../source-file.ts';
import { emitDeclaredReasons } from './reasons.ts';
import { declarations, emitShim } from './shim.ts';

const model = buildModel(spec);
const installed = declarations();

/** The framework's declarations with some edits, as a copy in memory. */
function editedDeclarations(edits) {
  const project = declarations();
  for (const [packageName, from, to] of edits) {
    const file = project.addSourceFileAtPath(join(projectRoot, 'node_modules', packageName, 'dist/index.d.ts'));
    expect(file.getFullText()).toContain(from);
    file.replaceWithText(file.getFullText().replace(from, to));
  }
  return project;
}

function problems(binding, project, specModel = model) {
  try {
    emitShim(binding, specModel, project);
    return [];
  } catch (error) {
    return error.message.split('\n- ').slice(1);
  }
}

const withOperation = (name, operation) =>
  buildModel({
    ...spec,
    handles: spec.handles.map((handle) =>
      handle.name === 'Sandbox' ? { ...handle, operations: { ...handle.operations, [name]: operation } } : handle,
    ),
  });

describe('the coverage check', () => {
  test('accepts the installed framework', () => {
    expect(emitShim(aiSdk, model, installed)).toContain('export function sessionShim');
  });

  test('names a new optional member, a new option, a new nested field and a member that is gone', () => {
    const session = 'interface HarnessV1NetworkSandboxSession extends Experimental_SandboxSession {';
    const project = editedDeclarations([
      ['@ai-sdk/harness', session, `${session}\n readonly hibernate?: () => PromiseLike<void>;`],
      ['@ai-sdk/harness', "mode: 'deny-all';", "mode: 'deny-all'; exceptDns?: boolean;"],
      ['@ai-sdk/harness', 'readonly setPorts?:', 'readonly exposePorts?:'],
      [
        '@ai-sdk/provider-utils',
        'type SandboxProcessOptions = {',
        'type SandboxProcessOptions = {\n niceness?: number;',
      ],
    ]);
    expect(problems(aiSdk, project).sort()).toEqual([
      'NetworkSession.exposePorts is not mapped',
      'NetworkSession.hibernate is not mapped',
      'NetworkSession.setNetworkPolicy takes `policy.exceptDns`, which the spec does not have',
      'NetworkSession.setPorts is mapped, but no longer exists',
      'ToolSession.run takes `options.niceness`, which is not mapped',
      'ToolSession.spawn takes `options.niceness`, which is not mapped',
    ]);
  });

  test('names a spec operation that the mapping ignores, until one row accounts for it', () => {
    const grown = withOperation('diskUsage', {
      description: 'Measures it.',
      kind: 'call',
      input: {},
      output: Type.Number(),
    });
    expect(problems(aiSdk, installed, grown)).toEqual([
      'Sandbox.diskUsage is in the spec, but neither used nor listed under `unused`',
    ]);
    const explained = { ...aiSdk, unused: { ...aiSdk.unused, 'No such member.': ['Sandbox.diskUsage'] } };
    expect(emitShim(explained, grown, installed)).toBe(emitShim(aiSdk, model, installed));
  });

  test('takes a capability under `unused` for the operations that need it, and for no others', () => {
    const operation = { description: 'Clears it.', kind: 'call', input: {} };
    const needing = (capability) => withOperation('clear', { ...operation, capability });
    expect(problems(aiSdk, installed, needing('terminals'))).toEqual([]);
    expect(problems(aiSdk, installed, needing('brokering'))).toEqual([expect.stringContaining('Sandbox.clear')]);
  });

  test('refuses to leave out a member that the framework requires', () => {
    const binding = structuredClone({ ...aiSdk, mirrors: undefined });
    binding.adapters.processShim.members.stdout = { unsupported: 'It is inconvenient.' };
    expect(problems({ ...binding, mirrors: aiSdk.mirrors }, installed)).toEqual([
      'HarnessProcess.stdout is required, so it cannot be left out as unsupported',
    ]);
  });
});

test('a new operation reaches Effect, with its errors, without a row', () => {
  const operation = {
    description: 'Measures it.',
    kind: 'call',
    input: {},
    output: Type.Number(),
    errors: ['NotFound'],
  };
  const grown = withOperation('diskUsage', operation);
  const shim = emitShim({ ...effect, adapters: {}, modules: ['./operations.ts'] }, grown, installed);
  expect(shim).toContain("readonly diskUsage: Operation<'Sandbox.diskUsage', number>");
  expect(shim).toContain('(signal) => sandbox.diskUsage({ signal })');
  expect(emitDeclaredReasons(grown)).toContain(`'Sandbox.diskUsage': ["NotFound"]`);
});
