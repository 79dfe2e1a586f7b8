/** What a sender may send before it has heard from the receiver, so that a small file takes one round trip. */
export const initialWindow = 256 * 1024;

/** A window grows to this while its reader keeps up, which fills a fast link that has some delay. */
export const largestWindow = 8 * 1024 * 1024;

export const largestChunk = 128 * 1024;

/** Each chunk costs more than its bytes, so that a window of tiny chunks is bounded in memory too. */
export const costOf = (chunk: Uint8Array): number => chunk.length + 256;
