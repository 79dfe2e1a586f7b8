// Prints how long this process's first sandbox takes to give a result, with all that is loaded on the way.
import { run, withSandbox } from './sandbox.js';

const began = performance.now();
await withSandbox(
  async (sandbox) => {
    await run(sandbox, 'true');
    console.log(performance.now() - began);
  },
  ...process.argv.slice(2),
);
