/** What each boot does, in turn, and how many acknowledgements one round of it gives. */
export const jobs = { create: 4, saved: 2, snapshot: 3, closed: 2 } as const;

export type Job = keyof typeof jobs;

/** Something that a call has acknowledged. */
export interface Fact {
  readonly kind: 'sandbox' | 'ports' | 'file' | 'snapshot' | 'closed' | 'saved';
  readonly id: string;
  readonly boot: number;
  /** The file that must hold the id. */
  readonly path?: string;
}

export interface Orders {
  readonly boot: number;
  /** Absent for the last boot, which only checks. */
  readonly job: Job | undefined;
  readonly facts: readonly Fact[];
}

export type Message = { acknowledged: Fact } | { lost: Fact; why: string } | { failed: string } | { checked: true };

/** Sets the guest's messages apart from the kernel's. */
export const cue = '@power-cut ';
