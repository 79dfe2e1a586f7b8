// Prints the times of coding tools over SSH, beside that of one round trip behind the same delay.
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { connect } from 'node:net';
import { codingTools, ssh } from 'sandbay';
import { interleave, timed } from '../sample.js';
import { must } from './sandbox.js';

const { options, echoPort } = JSON.parse(process.argv[2]);
const sandbox = await must(ssh(options).create());
const echo = connect({ host: '127.0.0.1', port: echoPort, noDelay: true });
const tools = codingTools({ sandbox });
const use = (name, input) => must(tools.find((tool) => tool.name === name).execute(input));
const compare = (work) =>
  interleave(20, {
    ours: () => timed(work),
    floor: () => timed(() => Promise.all([once(echo, 'data'), echo.write('x')])),
  });

let version = 0;
const edit = () => use('edit_file', { path: 'small', old_string: `v${version};`, new_string: `v${++version};` });
try {
  await use('write_file', { path: 'small', content: `v0;\n${'a line of code\n'.repeat(200)}` });
  await use('write_file', { path: 'huge', content: 'a line of a log\n'.repeat(10_000) });
  truncateSync(`${sandbox.root}/huge`, 2 ** 30);
  const figures = {
    read: await compare(() => use('read_file', { path: 'small' })),
    page: await compare(() => use('read_file', { path: 'huge', offset: 5000, limit: 200 })),
    edit: await compare(edit),
  };
  console.log(JSON.stringify(figures));
} finally {
  echo.destroy();
  await must(sandbox.destroy());
}
