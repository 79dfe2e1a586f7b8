import type { Binding, BindingPart } from '../../codegen/bindings/mapping.ts';
import type { OperationModel } from '../../codegen/model.ts';
import { fileSystemPart } from './file-system/mapping.ts';
import { processes } from './process/mapping.ts';

/** Effect's platform services, each mapped in its own folder. Their `modules` are relative to this one. */
const services: BindingPart[] = [fileSystemPart, processes];

function idiom({ kind, output }: OperationModel): string {
  if (kind === 'stream') return 'StreamOperation';
  return kind === 'resource' && output?.native === 'handle' ? 'ScopedOperation' : 'Operation';
}

export const effect: Binding = {
  name: 'effect',
  framework: './framework.ts',
  modules: ['./runtime.ts', './operations.ts', ...services.flatMap(({ modules }) => modules)],
  lazy: true,
  run: 'runFileSystem',
  adapters: Object.fromEntries(services.flatMap(({ adapters }) => Object.entries(adapters ?? {}))),

  mirrors: {
    names: {
      Provider: 'ProviderOperations',
      Sandbox: 'SandboxOperations',
      SandboxProcess: 'SandboxProcess',
      SandboxFile: 'SandboxFile',
      Tunnel: 'Tunnel',
      Checkout: 'Checkout',
      RepositoryCheckout: 'RepositoryCheckout',
      SavedPatches: 'SavedPatches',
    },
    withHandle: ['Checkout', 'RepositoryCheckout'],
    run: (operation) => `run${idiom(operation)}`,
    returns: (output, operation, id) =>
      `${idiom(operation)}<'${id}', ${output.replace(/^ReadableStream<(.*)>$/, '$1')}>`,
    streams: { type: 'ProcessOutput', via: 'toProcessOutput' },
    both: { ids: ['Provider.list'], via: 'alsoAnEffect' },
    // These take Effects, or have the shape that the amends contract gives them.
    handwritten: [
      'Provider.create',
      'Provider.ensure',
      'Provider.resume',
      'Sandbox.fork',
      'Sandbox.endpoint',
      'Sandbox.setNetworkPolicy',
      'Sandbox.setRequestTransformations',
      'Sandbox.addRequestTransformations',
      'Workspace.open',
      'Workspace.template',
      'Workspace.close',
      'Workspace.recover',
    ],
  },
};
