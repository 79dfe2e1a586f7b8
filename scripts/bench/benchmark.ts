export interface Figures {
  readonly ours: number;
  /** What `ours` is held against, from the same run. */
  readonly floor: number;
}

/** A bound on `ours / floor` with an allowance on top, on `floor / ours`, or on `ours - floor`. */
export type Target =
  | { readonly atMostTimes: number; readonly plus?: number }
  | { readonly timesFaster: number }
  | { readonly growsAtMost: number };

export interface Row extends Figures {
  readonly name: string;
  readonly floorName: string;
  readonly unit: 'ms' | 'MiB';
  /** A row without one only informs. */
  readonly target?: Target | undefined;
}

export interface Benchmark {
  /** What the filter matches. */
  readonly name: string;
  /** Why it cannot run on this machine. */
  readonly skip?: string | undefined;
  /** `scratch` is an empty directory, removed afterwards. */
  run(scratch: string): Promise<Row[]>;
}
