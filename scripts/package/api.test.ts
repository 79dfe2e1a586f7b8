// After a change that is meant, run `npm run snapshot:api`, and hold the difference against docs/compatibility.md.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { allCommands } from '../../bindings/cli/commands/index.ts';
import { commonFlags, flags } from '../../bindings/cli/flags.ts';
import { describeEntries } from './declarations.ts';

const commands = await allCommands();

const checkout = join(import.meta.dirname, '../..');
const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
const entries = Object.entries(manifest.exports)
  .filter(([, file]) => file.endsWith('.js'))
  .map(([path, file]) => ({ name: posix.join('sandbay', path), file: join(checkout, file.replace(/js$/, 'd.ts')) }));
const described = describeEntries(entries);

test.for(entries.map(({ name }) => name))('%s exports what its snapshot says', (name) =>
  expect(described.get(name)).toMatchFileSnapshot(`api/${posix.basename(name)}.txt`),
);

test('the command takes what its snapshot says', () => {
  const flagLine = (name) => {
    const { short, value } = flags[name];
    return `  --${name}${short ? `, -${short}` : ''}${value ? ` ${value}` : ''}\n`;
  };
  const blocks = commands.map(
    (command) =>
      `sandbay ${command.name} ${command.usage}\n${[...command.flags, ...commonFlags(command.placeless)].sort().map(flagLine).join('')}`,
  );
  return expect(blocks.sort().join('\n')).toMatchFileSnapshot('api/command.txt');
});
