import { join } from 'node:path';
import { Project } from 'ts-morph';
import type { HandleModel, Model } from '../model.ts';
import { emit, projectRoot } from '../source-file.ts';
import { adapterFunction } from './adapter.ts';
import { adapterProblems, operationProblems } from './coverage.ts';
import { frameworkMembers } from './framework.ts';
import { Imports } from './imports.ts';
import type { Binding } from './mapping.ts';
import { addMirror, mirrorFunction } from './mirror.ts';

/** A view of the installed declarations, which loads only what a binding imports. */
export const declarations = (): Project =>
  new Project({ tsConfigFilePath: join(projectRoot, 'tsconfig.json'), skipAddingFilesFromTsConfig: true });

function handleNamed(model: Model, name: string): HandleModel {
  const handle = model.handles.find((candidate) => candidate.name === name);
  if (handle === undefined) throw new Error(`The spec has no handle ${name}.`);
  return handle;
}

/** Throws a list of all that the mapping does not account for. */
export function emitShim(binding: Binding, model: Model, project: Project): string {
  const folder = join(projectRoot, 'bindings', binding.name);
  const modules = [binding.framework, ...binding.modules];
  const paths = modules.map((module) => join(folder, module));
  const adapters = Object.entries(binding.adapters ?? {}).map(([name, adapter]) => ({
    name,
    adapter,
    members: frameworkMembers(project, paths, adapter.to),
  }));
  const problems = [
    ...adapters.flatMap(({ adapter, members }) => {
      const inherited = Object.keys(binding.adapters?.[adapter.extends ?? '']?.members ?? {});
      return adapterProblems(adapter, inherited, members, handleNamed(model, adapter.from));
    }),
    ...operationProblems(binding, model),
  ];
  if (problems.length > 0) {
    throw new Error(
      `bindings/${binding.name}/mapping.ts is out of date:\n${problems.map((text) => `- ${text}`).join('\n')}`,
    );
  }

  const { mirrors } = binding;
  const local = [...adapters.map(({ name }) => name), ...Object.values(mirrors?.names ?? {}).map(mirrorFunction)];
  const imports = new Imports(project, folder, modules, local);
  return emit(`spec/ and bindings/${binding.name}/mapping.ts`, (file) => {
    file.addFunctions(
      adapters.map(({ name, adapter, members }) => adapterFunction(name, adapter, members, { binding, imports })),
    );
    for (const name of Object.keys(mirrors?.names ?? {})) {
      if (mirrors) addMirror(file, handleNamed(model, name), mirrors, { binding, imports, model });
    }
    file.addImportDeclarations([
      { moduleSpecifier: '../../core/kit.ts', namespaceImport: 'sandbay', isTypeOnly: true },
      ...imports.declarations(),
    ]);
  });
}
