import type { Adapter } from '../../../codegen/bindings/mapping.ts';

const file = { path: 'path', 'options.signal': 'signal' };
const command = ['command', 'options.cwd', 'options.env'];

export const backendShim: Adapter = {
  from: 'Sandbox',
  to: 'WorkspaceBackend',
  context: 'Jobs',
  members: {
    shell: { constant: 'sh' },
    root: { property: 'root' },
    readFile: { call: 'readFile', input: file },
    readLines: {
      call: 'readLines',
      input: { ...file, 'options.offset': 'offset', 'options.limit': 'limit' },
      output: 'toBackendPage',
    },
    writeFile: { call: 'writeFile', input: { ...file, data: 'content' } },
    remove: { call: 'remove', input: file },
    stat: { call: 'stat', input: file, output: 'toBackendStat', run: 'settleOrUndefined' },
    realpath: { handwritten: 'backendRealpath', handles: Object.keys(file), uses: ['Sandbox.realpath'] },
    readdir: { call: 'listDirectory', input: file, output: 'toBackendEntries' },
    exec: {
      handwritten: 'backendExec',
      handles: [...command, 'options.timeoutMs', 'options.signal', 'options.onStart'],
      uses: ['Sandbox.spawn'],
    },
    spawn: { handwritten: 'backendSpawn', handles: [...command, 'options.onOutput'], uses: ['Sandbox.spawn'] },
    killJob: { call: 'killProcess', input: { jobId: 'id' } },
    binding: { handwritten: 'backendBinding' },
    close: { handwritten: 'backendClose', handles: ['input.reason'] },
  },
};
