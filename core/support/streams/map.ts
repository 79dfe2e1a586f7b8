import { abortedError } from '../errors/sandbox-error.ts';

/**
 * Converts each item, and fails with `Aborted` when the signal fires. Unlike `pipeThrough` it reads only
 * on demand, so an unread stream does not keep the process alive.
 */
export function mapStream<From, To>(
  source: ReadableStream<From>,
  convert: (item: From) => To,
  signal?: AbortSignal,
  errorOf: (signal: AbortSignal | undefined) => unknown = abortedError,
): ReadableStream<To> {
  const reader = source.getReader();
  let abort = (): void => {};
  let over = false;
  const finish = (): Promise<void> => {
    over = true;
    signal?.removeEventListener('abort', abort);
    return reader.cancel().catch(() => {});
  };
  return new ReadableStream(
    {
      start: (controller) => {
        abort = () => {
          controller.error(errorOf(signal));
          void finish();
        };
        if (signal?.aborted) abort();
        else signal?.addEventListener('abort', abort);
      },
      pull: async (controller) => {
        try {
          const next = await reader.read();
          if (over) return;
          if (!next.done) return controller.enqueue(convert(next.value));
          controller.close();
        } catch (error) {
          controller.error(error);
        }
        await finish();
      },
      cancel: finish,
    },
    { highWaterMark: 0 },
  );
}
