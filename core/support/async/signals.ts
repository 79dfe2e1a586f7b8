/** Fires with the first of the signals that are given. */
export const anySignal = (...signals: (AbortSignal | undefined)[]): AbortSignal =>
  AbortSignal.any(signals.filter((signal) => signal !== undefined));

/** For clean-up, which a signal that has fired already must not prevent. */
export const unlessFired = (signal: AbortSignal | undefined): AbortSignal | undefined =>
  signal?.aborted ? undefined : signal;
