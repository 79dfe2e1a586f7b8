import type { Provider } from '../../core/index.ts';
import type { Offers } from '../runner/types.ts';

/** What another framework's provider is judged on. The lists hold ids of cases. */
export interface Terms {
  readonly provider: Provider;
  readonly contract: 'ai-sdk' | 'tanstack';
  readonly offers: Offers;
  /** The contract promises their rules, or the provider claims them. */
  readonly promised: readonly string[];
  /** The contract allows breaking them, but users are hurt by it. They give warnings. */
  readonly advised: readonly string[];
  /** Their scripts need more than an emulated shell has. */
  readonly needsPosix: readonly string[];
  /** Reasons not to run a case, whichever list it is on. */
  readonly excuses: Readonly<Record<string, string>>;
}

/** What both frameworks ask. */
export const common = {
  promised: [
    ...['basics.cwd', 'basics.env', 'basics.files', 'basics.abort', 'basics.port'],
    ...['basics.live-output', 'basics.whole-characters', 'basics.kill', 'basics.kill-status'],
    ...['exec.result', 'exec.exact-text', 'exec.stdin-closed', 'env.exact-values', 'spawn.late-wait'],
    ...['files.exact-bytes', 'files.odd-names', 'lifecycle.resume'],
  ],
  advised: ['env.no-leak', 'basics.absolute-paths'],
  needsPosix: ['exec.exact-text', 'files.exact-bytes', 'files.streams', 'basics.whole-characters'],
} as const;
