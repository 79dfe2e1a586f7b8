import type { NativeOptions } from '../../support/generated/types.ts';

export interface JailOptions extends NativeOptions {
  /** What the records of its sandboxes name as their provider. */
  readonly name: string;
  /** The caller's values for `passEnv`. */
  readonly passed: Readonly<Record<string, string>>;
}
