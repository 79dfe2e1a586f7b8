/** Fires with the first of the signals that are given. */
export function anySignal(...signals: (AbortSignal | undefined)[]): AbortSignal {
  const sources = signals.filter((signal) => signal !== undefined);
  // Older releases of Node collect a timeout's signal that nothing else holds, and it then never fires.
  return Object.defineProperty(AbortSignal.any(sources), 'sources', { value: sources });
}

/** For clean-up, which a signal that has fired already must not prevent. */
export const unlessFired = (signal: AbortSignal | undefined): AbortSignal | undefined =>
  signal?.aborted ? undefined : signal;
