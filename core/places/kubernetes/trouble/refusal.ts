import type { ErrorCode } from '../../../../spec/errors.ts';
import { SandboxError } from '../../../support/errors/sandbox-error.ts';
import { quote } from './objects.ts';

interface Kind {
  readonly pattern: RegExp;
  readonly code: ErrorCode;
  readonly lead: string;
  readonly remedy?: string;
  /** The option to change. */
  readonly field?: string;
  readonly retryable?: boolean;
}

const unreachable =
  /Unable to connect|connection (to the server .* was )?refused|connection reset|i\/o timeout|no route to host|TLS handshake|EOF$|http2: |error dialing backend|\((ServiceUnavailable|Timeout|ServerTimeout|TooManyRequests|InternalError)\)|etcdserver: |deadline exceeded/;

/** The first that matches counts. */
const kinds: readonly Kind[] = [
  {
    pattern: /context "[^"]*" does not exist|context was not found|no context exists/,
    code: 'NotFound',
    lead: 'The kubeconfig lacks that context',
    remedy: '`kubectl config get-contexts` lists them.',
    field: 'context',
  },
  {
    pattern: /^error: (stat |error loading config file)|invalid configuration|Missing or incomplete configuration/,
    code: 'InvalidInput',
    lead: 'kubectl cannot use its kubeconfig',
    field: 'kubeconfig',
  },
  {
    // kubectl tries this address when it knows no other.
    pattern: /\blocalhost:8080\b/,
    code: 'Unavailable',
    lead: 'kubectl knows no cluster',
    remedy: 'Set KUBECONFIG, or choose a context.',
    field: 'kubeconfig',
    retryable: false,
  },
  {
    pattern: /You must be logged in|\(Unauthorized\)|getting credentials|provide credentials/,
    code: 'Authentication',
    lead: 'The cluster does not accept your login',
  },
  { pattern: /x509: /, code: 'Authentication', lead: 'kubectl does not trust the cluster’s certificate' },
  {
    pattern: /namespaces? "[^"]*" not found|because it is being terminated/,
    code: 'NotFound',
    lead: 'The cluster lacks that namespace',
    remedy: 'Sandbay creates none.',
    field: 'namespace',
  },
  {
    pattern: /exceeded quota/,
    code: 'LimitExceeded',
    lead: 'The namespace’s quota is used up',
    remedy: 'Stop or destroy other sandboxes, or ask for less.',
  },
  {
    pattern: /failed quota: .* must specify/,
    code: 'InvalidInput',
    lead: 'The namespace’s quota admits only pods with limits',
    remedy: 'Give `limits`, or `resources` in `podTemplate`.',
    field: 'limits',
  },
  {
    pattern: /(maximum|minimum) \S+ usage per/,
    code: 'LimitExceeded',
    lead: 'The namespace’s LimitRange does not admit that amount',
  },
  {
    // A new namespace is like this for a moment.
    pattern: /status unknown for quota|error looking up service account \S+\/default:/,
    code: 'Unavailable',
    lead: 'The namespace is not ready',
  },
  {
    pattern: /User ".*" cannot \w+ resource/,
    code: 'PermissionDenied',
    lead: 'Your account lacks a permission',
    remedy: 'Check the namespace’s name, and that the account has the Role of docs/kubernetes.md there.',
  },
  {
    pattern: /violates PodSecurity.*must not set.*seccompProfile.*"Unconfined"/,
    code: 'PermissionDenied',
    lead: 'The namespace’s security standard does not admit the pod',
    remedy:
      '`isolate` needs a pod without the runtime’s seccomp profile, and so a namespace whose label `pod-security.kubernetes.io/enforce` is `privileged`.',
  },
  {
    pattern: /violates PodSecurity/,
    code: 'PermissionDenied',
    lead: 'The namespace’s security standard does not admit the pod',
    remedy: 'Its label `pod-security.kubernetes.io/enforce` sets the standard.',
  },
  {
    pattern: /RuntimeClass "[^"]*" not found/,
    code: 'NotFound',
    lead: 'The cluster lacks that runtime',
    field: 'runtimeClassName',
  },
  {
    pattern: /\(Forbidden\)|denied (the )?request/,
    code: 'PermissionDenied',
    lead: 'The cluster does not admit it',
  },
  {
    pattern: /cannot be handled as a Pod|The Pod "[^"]*" is invalid/,
    code: 'InvalidInput',
    lead: 'The pod is not valid',
    field: 'podTemplate',
  },
  { pattern: /\(NotFound\)/, code: 'NotFound', lead: 'The cluster lacks it' },
  { pattern: /\(AlreadyExists\)/, code: 'AlreadyExists', lead: 'The cluster has it already' },
  { pattern: /\(Conflict\)/, code: 'Unavailable', lead: 'Someone else changed it meanwhile' },
  { pattern: unreachable, code: 'Unavailable', lead: 'The cluster does not answer' },
];

const unknown: Omit<Kind, 'pattern'> = { code: 'Failed', lead: 'kubectl failed' };

/** kubectl's log lines and the cluster's warnings come before the verdict. */
const aside = /^(?:[IWE]\d{4} \d\d:|Warning: ).*$/gm;

/**
 * The error for what a failed `kubectl` printed. `details.reason` is the API's own, such as `NotFound` or `Conflict`,
 * unless an option is at fault, which `details.field` then names.
 */
export function refusal(stderr: string): SandboxError {
  const said = quote(stderr.replace(aside, '')) || quote(stderr) || 'it did not say why';
  const { code, lead, remedy, field, retryable } = kinds.find(({ pattern }) => pattern.test(said)) ?? unknown;
  const reason = /Error from server \((\w+)\)/.exec(said)?.[1];
  const words = said.replace(/^(?:Error from server(?: \(\w+\))?|error): /, '');
  const message = `${lead}: ${words}${/[?…]$/.test(words) ? '' : '.'}${remedy ? ` ${remedy}` : ''}`;
  return new SandboxError(code, message, { retryable, details: field ? { field } : { reason } });
}

export const missingKubectl = (program: string, cause?: unknown): SandboxError =>
  new SandboxError(
    'Unavailable',
    `Kubernetes needs kubectl, and \`${program}\` cannot be run. Install it, or give its path as the option \`kubectl\`.`,
    { retryable: false, cause, details: { field: 'kubectl' } },
  );
