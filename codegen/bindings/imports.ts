import { join } from 'node:path';
import type { ImportDeclarationStructure, OptionalKind, Project, Type } from 'ts-morph';

/** Tracks which handwritten exports a shim refers to. */
export class Imports {
  readonly #modules = new Map<string, string>();
  readonly #types = new Map<string, () => Type>();
  readonly #local: string[];
  readonly #used = new Map<string, string>();

  /** `local` are the names that the shim defines itself. */
  constructor(project: Project, folder: string, modules: string[], local: string[]) {
    this.#local = local;
    for (const module of modules) {
      const file = project.addSourceFileAtPath(join(folder, module));
      for (const symbol of file.getExportSymbols()) {
        this.#types.set(symbol.getName(), () => symbol.getTypeAtLocation(file));
        this.#modules.set(symbol.getName(), module);
      }
    }
  }

  value(name: string): string {
    if (this.#local.includes(name)) return name;
    if (!this.#modules.has(name)) throw new Error(`The mapping names \`${name}\`, which none of its modules exports.`);
    this.#used.set(name, name);
    return name;
  }

  /** A call with as many of the arguments as the function declares. */
  call(name: string, offered: string[]): string {
    const declared = this.#types.get(name)?.().getCallSignatures()[0]?.getParameters().length;
    return `${this.value(name)}(${offered.slice(0, declared).join(', ')})`;
  }

  /** Imports whichever words of a type are exports. */
  type(text: string): string {
    for (const word of text.match(/(?<![.\w])\w+/g) ?? []) {
      if (this.#modules.has(word) && !this.#used.has(word)) this.#used.set(word, `type ${word}`);
    }
    return text;
  }

  declarations(): OptionalKind<ImportDeclarationStructure>[] {
    const byModule = Map.groupBy([...this.#used.keys()].sort(), (name) => this.#modules.get(name) ?? '');
    return [...byModule].map(([moduleSpecifier, names]) => {
      const isTypeOnly = names.every((name) => this.#used.get(name) !== name);
      return {
        moduleSpecifier,
        isTypeOnly,
        namedImports: isTypeOnly ? names : names.map((name) => this.#used.get(name) ?? name),
      };
    });
  }
}
