import { join } from 'node:path';
import { Project, type SourceFile } from 'ts-morph';

export const projectRoot = join(import.meta.dirname, '..');

/** Generated text by path, relative to the project. */
export type GeneratedFiles = Record<string, string>;

export const quote = (value: unknown): string => JSON.stringify(value);

/** Builds one TypeScript file, headed with where to make changes instead. */
export function emit(origin: string, write: (file: SourceFile) => void): string {
  const file = new Project({ useInMemoryFileSystem: true }).createSourceFile('generated.ts');
  write(file);
  return `// Generated from ${origin} by \`npm run generate\`. Do not edit.\n\n${file.getFullText()}`;
}
