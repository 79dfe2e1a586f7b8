import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rolldown } from 'tsdown';

const installed = join(import.meta.dirname, '../node_modules');
const ownPackage = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/;
// The MCP SDK and Sandbay's own programs are bundles already, which name each module's path in a comment.
const inlinedPackage = /(?:^|\\n)\/\/(?:#region)? [^\s\\]*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm;

function packagesIn(module: string): string[] {
  const text = existsSync(module) ? readFileSync(module, 'utf8') : '';
  const inlined = [...text.matchAll(inlinedPackage)].map(([, name = '']) => join(installed, name));
  return [...(ownPackage.exec(module) ?? []), ...inlined];
}

/** These parts of xterm.js come without the licence that another part has. */
const xtermParts = ['@xterm/headless', '@xterm/addon-serialize'];
const xtermAuthors =
  'Copyright (c) The xterm.js authors, SourceLair Private Company, Christopher Jeffrey and Microsoft Corporation, under the terms of @xterm/addon-unicode11.';

function notice(directory: string): string {
  const { name, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  if (xtermParts.includes(name)) return `=== ${name} (${license})\n\n${xtermAuthors}`;
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is copied into dist/, but has no licence file to go with it.`);
  const texts = files.map((file) => readFileSync(join(directory, file), 'utf8'));
  return [`=== ${name} (${license})`, ...texts].join('\n\n');
}

/** The licences of the packages that the build copies into dist/, such as the MCP SDK, must go with them. */
export const bundledLicences: Rolldown.Plugin = {
  name: 'bundled-licences',
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
    const source = [...new Set(modules.flatMap(packagesIn))].sort().map(notice).join('\n\n');
    this.emitFile({ type: 'asset', fileName: 'bundled-licences.txt', source });
  },
};
