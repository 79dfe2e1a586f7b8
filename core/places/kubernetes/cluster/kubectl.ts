import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { anySignal } from '../../../support/async/signals.ts';
import { messageOf } from '../../../support/errors/convert.ts';
import { checkAborted, SandboxError } from '../../../support/errors/sandbox-error.ts';
import type { KubernetesOptions } from '../../../support/generated/types.ts';
import { missingKubectl, refusal } from '../trouble/refusal.ts';

export type Signal = AbortSignal | undefined;

export interface Asking {
  readonly stdin?: string | undefined;
  readonly signal?: Signal;
  readonly timeoutMs?: number;
}

interface Address {
  readonly program: string;
  readonly flags: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** A user's kuberc may set a format, which `--raw` refuses. */
export const rawGet = (url: string): string[] => ['get', '--raw', url, '--output='];

/** In a session of its own, so that Ctrl-C at the caller's terminal cuts no step in half. */
const start = ({ program, flags, env }: Address, args: readonly string[]): Child =>
  spawn(program, [...flags, ...args], { env, detached: process.platform !== 'win32' });

/** Gives `onLine` what the program prints, until that ends or `onLine` gives true. */
async function follow(
  address: Address,
  args: readonly string[],
  // The flag `--request-timeout` would make kubectl ignore a pod's service account.
  { stdin, signal, timeoutMs = 30_000 }: Asking,
  onLine: (line: string) => unknown,
): Promise<void> {
  checkAborted(signal);
  const child = start(address, args);
  const closed = once(child, 'close', { signal: anySignal(signal, AbortSignal.timeout(timeoutMs)) });
  if (child.pid === undefined) throw missingKubectl(address.program, await closed.catch((error) => error));
  const enough = Promise.withResolvers<[number]>();
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-8000);
  });
  child.stdin.on('error', () => {}).end(stdin);
  createInterface({ input: child.stdout }).on('line', (line) => {
    try {
      if (onLine(line) === true) enough.resolve([0]);
    } catch (error) {
      enough.reject(error);
    }
  });
  try {
    const [code] = await Promise.race([closed, enough.promise]);
    if (code !== 0) throw refusal(stderr);
  } catch (error) {
    checkAborted(signal);
    if (!(error instanceof Error) || error.name !== 'AbortError') throw error;
    const message = `The cluster did not answer \`kubectl ${args[0]}\` in ${timeoutMs / 1000} s. ${stderr}`;
    throw new SandboxError('Unavailable', message.trim());
  } finally {
    child.kill('SIGKILL');
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  }
}

async function outputOf(address: Address, args: readonly string[], asking: Asking): Promise<string> {
  const lines: string[] = [];
  await follow(address, args, asking, (line) => void lines.push(line));
  return lines.join('\n');
}

/** What kubectl takes in a pod, where no kubeconfig names one. */
async function ownNamespace({ KUBERNETES_SERVICE_HOST, POD_NAMESPACE }: NodeJS.ProcessEnv): Promise<string> {
  if (!KUBERNETES_SERVICE_HOST) return '';
  const file = '/var/run/secrets/kubernetes.io/serviceaccount/namespace';
  return POD_NAMESPACE || (await readFile(file, 'utf8').catch(() => '')).trim();
}

/** kubectl, held to one context and namespace. So a handle stays with its cluster when the user switches to another. */
export class Kubectl {
  readonly namespace: string;
  /** Empty in a pod. */
  readonly context: string;
  readonly #address: Address;

  static async settle(options: KubernetesOptions, signal: Signal): Promise<Kubectl> {
    const { kubectl: program = 'kubectl', kubeconfig } = options;
    const address = (context: string | undefined): Address => ({
      program,
      flags: [
        ...(kubeconfig ? [`--kubeconfig=${resolve(kubeconfig)}`] : []),
        ...(context ? [`--context=${context}`] : []),
      ],
      env: { ...process.env },
    });
    let { context, namespace } = options;
    if (context === undefined || namespace === undefined) {
      const view = ['config', 'view', '--minify', '-o', 'jsonpath={.contexts[0].context.namespace}/{.current-context}'];
      // A pod has no kubeconfig, and the first request has better words for a context that is missing.
      const found = await outputOf(address(context), view, { signal }).catch((error) =>
        /current-context must exist|cannot locate/.test(messageOf(error)) ? '' : Promise.reject(error),
      );
      const [usual, ...name] = found.split('/');
      context ??= name.join('/');
      namespace ??= usual || (await ownNamespace(process.env)) || 'default';
    }
    return new Kubectl(address(context), namespace, context);
  }

  private constructor(address: Address, namespace: string, context: string) {
    this.#address = { ...address, flags: [...address.flags, `--namespace=${namespace}`] };
    this.namespace = namespace;
    this.context = context;
  }

  start(args: readonly string[]): Child {
    return start(this.#address, args);
  }

  /** Gives what it printed, or throws the cluster's refusal. */
  ask(args: readonly string[], asking: Asking = {}): Promise<string> {
    return outputOf(this.#address, args, asking);
  }

  follow(args: readonly string[], asking: Asking, onLine: (line: string) => boolean): Promise<void> {
    return follow(this.#address, args, asking, onLine);
  }
}
