import type { BindingPart } from '../../../codegen/bindings/mapping.ts';

const killOptions = ['options.killSignal', 'options.forceKillAfter'];

export const processes: BindingPart = {
  modules: ['./process/start.ts', './process/handle.ts', './process/stdio.ts'],
  adapters: {
    processStarter: {
      from: 'Sandbox',
      to: 'ProcessStarter',
      members: {
        start: {
          handwritten: 'start',
          handles: [
            'program',
            'args',
            ...killOptions,
            'options.cwd',
            'options.env',
            'options.extendEnv',
            'options.shell',
            'options.stdin',
            'options.stdout',
            'options.stderr',
            'pipe.from',
            // Refused, where they name a descriptor.
            'options.additionalFds',
            'pipe.to',
            // Without effect: every command has a session of its own, and none has a window.
            'options.detached',
            'options.windowsHide',
          ],
          uses: ['Sandbox.spawn', 'SandboxProcess.kill'],
        },
      },
    },
    processMembers: {
      from: 'SandboxProcess',
      to: 'ProcessMembers',
      context: 'Stage',
      run: 'runChildProcess',
      members: {
        pid: { property: 'pid', via: 'toProcessId' },
        isRunning: { call: 'isRunning' },
        exitStatus: { handwritten: 'exitStatus', uses: ['SandboxProcess.wait'] },
        exitCode: { handwritten: 'exitCode', uses: ['SandboxProcess.wait'] },
        kill: { handwritten: 'killStage', handles: killOptions, uses: ['Sandbox.killProcess', 'SandboxProcess.kill'] },
        unref: { handwritten: 'unref', uses: ['SandboxProcess.setDetached'] },
        stdin: { handwritten: 'stdinSink', uses: ['SandboxProcess.write', 'SandboxProcess.closeStdin'] },
        stdout: { handwritten: 'stdoutStream' },
        stderr: { handwritten: 'stderrStream' },
        all: { handwritten: 'allStream' },
        getInputFd: { handwritten: 'noInputFd', handles: ['fd'] },
        getOutputFd: { handwritten: 'noOutputFd', handles: ['fd'] },
      },
    },
  },
};
