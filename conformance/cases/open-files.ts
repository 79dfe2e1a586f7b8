import type { Case } from '../case.ts';
import { equal, fails, has, must, sameBytes } from '../support/assert.ts';

export const openFiles: readonly Case[] = [
  {
    id: 'open-files.position',
    rule: 'An open file is read and written at its position, and outlasts its name.',
    checks: [
      'Sandbox.openFile',
      'SandboxFile.read',
      'SandboxFile.write',
      'SandboxFile.seek',
      'SandboxFile.truncate',
      'SandboxFile.stat',
      'SandboxFile.sync',
      'SandboxFile.close',
      'SandboxFile.dispose',
    ],
    sees: ['Closed'],
    when: { openFiles: true },
    async run(t) {
      await t.sh('printf abcdef > file');
      const file = await must(t.sandbox.openFile({ path: t.path('file'), flag: 'r+' }));
      sameBytes('The first read', await must(file.read({ length: 2 })), Buffer.from('ab'));
      await must(file.write({ content: Buffer.from('XY') }));
      await must(file.sync());
      await t.prints('cat file; rm file', 'abXYef');
      equal('The position', await must(file.seek({ offset: -1, from: 'current' })), 3);
      await must(file.truncate({ size: 5 }));
      sameBytes('The rest', await must(file.read({ length: 9 })), Buffer.from('Ye'));
      has('The removed file', await must(file.stat()), { size: 5, links: 0 });
      await must(file.close());
      await must(file.close());
      await fails('A read after closing', file.read({ length: 1 }), 'Closed');
      const disposed = await must(t.sandbox.openFile({ path: t.path('other'), flag: 'w' }));
      await disposed[Symbol.asyncDispose]();
      await fails('A write after disposing', disposed.write({ content: Buffer.from('x') }), 'Closed');
    },
  },
];
