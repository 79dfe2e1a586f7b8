import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rolldown } from 'tsdown';

function notice(directory: string): string {
  const { name, version } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version}`, ...files.map((file) => readFileSync(join(directory, file), 'utf8'))].join('\n\n');
}

/** The licences of the packages that the build copies into dist/, such as the MCP SDK, must go with them. */
export const bundledLicences: Rolldown.Plugin = {
  name: 'bundled-licences',
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
    const packages = new Set(modules.flatMap((id) => /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id) ?? []));
    const source = [...packages].sort().map(notice).join('\n\n');
    this.emitFile({ type: 'asset', fileName: 'bundled-licences.txt', source });
  },
};
