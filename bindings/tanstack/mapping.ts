import type { Binding, CallRow, HandwrittenRow } from '../../codegen/bindings/mapping.ts';
import { backendShim } from './backend/mapping.ts';

const path = { path: { to: 'path', via: 'toPath' } };
const command: CallRow['input'] = {
  command: 'command',
  'options.cwd': { to: 'cwd', via: 'toDirectory' },
  'options.env': 'env',
  'options.signal': 'signal',
};
const byId = ['input.id', 'input.signal'];
const git = (handwritten: string, ...handles: string[]): HandwrittenRow => ({ handwritten, handles });

export const tanstack: Binding = {
  name: 'tanstack',
  framework: './framework.ts',
  modules: [
    './runtime.ts',
    './state.ts',
    './provider.ts',
    './handle.ts',
    './copies.ts',
    './files.ts',
    './git.ts',
    './backend/members.ts',
  ],
  run: 'settle',
  adapters: {
    backendShim,
    providerShim: {
      from: 'Provider',
      to: 'SandboxProvider',
      context: 'ProviderState',
      members: {
        name: { property: 'name', via: 'providerName' },
        capabilities: { handwritten: 'providerCapabilities' },
        create: {
          handwritten: 'createHandle',
          // Of `policy`, only the network is the sandbox's to enforce. The harness's adapter enforces the rest.
          handles: [...byId, 'input.workspace', 'input.env', 'input.policy'],
          uses: ['Provider.create', 'Provider.ensure'],
        },
        resume: { handwritten: 'resumeHandle', handles: byId, uses: ['Provider.resume'] },
        destroy: {
          handwritten: 'destroyById',
          handles: byId,
          uses: ['Provider.destroy', 'Provider.listSnapshots', 'Provider.removeSnapshot'],
        },
        restoreSnapshot: {
          handwritten: 'restoreHandle',
          handles: ['input.snapshotId', 'input.workspace', 'input.env', 'input.policy', 'input.signal'],
        },
      },
    },
    handleShim: {
      from: 'Sandbox',
      to: 'SandboxHandle',
      context: 'HandleState',
      members: {
        id: { handwritten: 'handleId' },
        provider: { property: 'provider', via: 'providerName' },
        workspaceRoot: { property: 'root' },
        capabilities: { property: 'capabilities', via: 'toCapabilities' },
        fs: { handwritten: 'fsShim' },
        git: { handwritten: 'gitShim' },
        process: { handwritten: 'processShim' },
        ports: { handwritten: 'portsShim' },
        env: { handwritten: 'envShim' },
        destroy: { handwritten: 'destroyHandle', uses: ['Sandbox.destroy'] },
        snapshot: { call: 'snapshot', through: 'takeSnapshot', input: { label: 'label' }, when: 'snapshots' },
        fork: { call: 'fork', through: 'forkHandle', when: 'snapshots' },
      },
    },
    fsShim: {
      from: 'Sandbox',
      to: 'HandleFs',
      members: {
        read: { call: 'readFile', input: path, output: 'decodeText' },
        readBytes: { call: 'readFile', input: path },
        write: { call: 'writeFile', through: 'fsWrite', input: { ...path, data: 'content' } },
        list: { handwritten: 'fsList', handles: ['path'], uses: ['Sandbox.listDirectory'] },
        mkdir: { call: 'makeDirectory', input: path, fixed: { recursive: true } },
        remove: { call: 'remove', input: path, fixed: { recursive: true, force: true } },
        rename: { call: 'rename', input: { from: { to: 'from', via: 'toPath' }, to: { to: 'to', via: 'toPath' } } },
        exists: { call: 'stat', input: path, run: 'settleFound' },
        lstat: { call: 'stat', input: path, fixed: { follow: false }, output: 'toPathStat', run: 'settleOrUndefined' },
        // Without it, TanStack polls.
        watch: { handwritten: 'fsWatch', handles: ['path', 'onEvent'], uses: ['Sandbox.watch'], when: 'watch' },
      },
    },
    gitShim: {
      from: 'Sandbox',
      to: 'SandboxGit',
      members: {
        clone: git('gitClone', 'input.url', 'input.dir', 'input.ref', 'input.auth', 'input.depth'),
        status: git('gitStatus', 'dir'),
        add: git('gitAdd', 'paths', 'dir'),
        commit: git('gitCommit', 'message', 'dir'),
        push: git('gitPush', 'dir'),
        pull: git('gitPull', 'dir'),
        branch: git('gitBranch', 'dir'),
      },
    },
    processShim: {
      from: 'Sandbox',
      to: 'HandleProcess',
      members: {
        exec: { call: 'exec', input: command, output: { pick: ['exitCode', 'stdout', 'stderr'] } },
        spawn: { call: 'spawn', input: command, output: 'spawnShim' },
      },
    },
    portsShim: {
      from: 'Sandbox',
      to: 'SandboxPorts',
      context: 'HandleState',
      members: {
        connect: { handwritten: 'connectPort', handles: ['port'], uses: ['Sandbox.setPorts', 'Sandbox.endpoint'] },
      },
    },
    envShim: {
      from: 'Sandbox',
      to: 'SandboxEnv',
      context: 'HandleState',
      members: { set: { handwritten: 'setVariables', handles: ['vars'], uses: ['Sandbox.close'] } },
    },
    spawnShim: {
      from: 'SandboxProcess',
      to: 'SpawnHandle',
      members: {
        pid: { property: 'pid' },
        stdout: { property: 'stdout', via: 'decodeChunks' },
        stderr: { property: 'stderr', via: 'decodeChunks' },
        stdin: { handwritten: 'stdinShim' },
        wait: { call: 'wait', output: { field: 'exitCode' } },
        kill: { call: 'kill', input: { signal: { to: 'killSignal', via: 'toSignalName' } } },
      },
    },
    stdinShim: {
      from: 'SandboxProcess',
      to: 'SpawnStdin',
      members: {
        write: { call: 'write', input: { data: 'content' } },
        end: { call: 'closeStdin' },
      },
    },
  },
  unused: {
    'An app reads them itself, with `savedPatches`.': ['SavedPatches'],
    'TanStack has workspaces of its own.': ['Workspace', 'Checkout', 'RepositoryCheckout'],
    'TanStack neither lists nor stops sandboxes.': ['Provider.list', 'Provider.stop', 'Sandbox.stop'],
    'TanStack never prunes.': ['Provider.prune', 'Provider.pruneSnapshots'],
    '`withToolTunnel` opens one for the app’s tools.': ['Sandbox.reverseTunnel', 'Tunnel'],
    '`changesOf` writes its patch there.': ['Sandbox.makeTemporary'],
    'TanStack has no such file call.': [
      'Sandbox.readStream',
      'Sandbox.symlink',
      'Sandbox.hardLink',
      'Sandbox.readLink',
      'Sandbox.setAttributes',
      'Sandbox.checkAccess',
      'Sandbox.copy',
      'Sandbox.openFile',
      'SandboxFile',
    ],
    'A handle measures nothing.': ['Sandbox.usage', 'Provider.usage'],
    'A handle has no terminals.': ['terminals'],
    'A handle never finds a process again.': ['Sandbox.attach', 'Sandbox.listProcesses'],
    'A spawned process can only be waited for and killed.': ['SandboxProcess.isRunning', 'SandboxProcess.setDetached'],
    'A handle has no say over the network; `policy` and the provider’s `network` option have.': [
      'Sandbox.setNetworkPolicy',
      'Sandbox.listDenials',
      'Sandbox.watchDenials',
      'brokering',
    ],
  },
};
