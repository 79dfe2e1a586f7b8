import { createHash } from 'node:crypto';

/**
 * Maps any text to a valid id, the same one each time. The hash of the original keeps `a/b`, `a-b` and
 * `A-b` apart, even where file names ignore case. Stored names depend on it, so it must never change.
 */
export function safeName(text: string): string {
  // UTF-16, since UTF-8 would give every lone surrogate the same bytes.
  const hash = createHash('sha256').update(text, 'utf16le').digest('hex').slice(0, 12);
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const readable = words.join('-').slice(0, 40).replace(/-$/, '');
  return readable === '' ? hash : `${readable}-${hash}`;
}
