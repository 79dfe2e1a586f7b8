import type { Binding, BindingPart } from '../../codegen/bindings/mapping.ts';

/** Effect's platform services, each mapped in its own folder. Their `modules` are relative to this one. */
const services: BindingPart[] = [];

export const effect: Binding = {
  name: 'effect',
  framework: './framework.ts',
  modules: ['./runtime.ts', ...services.flatMap(({ modules }) => modules)],
  lazy: true,
  run: 'runFileSystem',
  adapters: Object.fromEntries(services.flatMap(({ adapters }) => Object.entries(adapters ?? {}))),

  unused: {
    'Only the platform services are bound.': [
      'Provider',
      'Sandbox',
      'SandboxProcess',
      'Tunnel',
      'Workspace',
      'Checkout',
    ],
  },
};
