/**
 * For a Node of ours that lives as long as a sandbox. Without it, V8 doubles its space for new objects again and
 * again under steady work, up to 128 MB in Node 24, however few of them stay alive.
 */
export const smallHeap = '--max-semi-space-size=1';
