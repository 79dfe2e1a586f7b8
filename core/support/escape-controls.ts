/** What can steer a terminal, or hide or reorder text. */
const controls = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const escaped = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** For text that a sandbox had a say in, which must not steer the terminal or fake a line. */
export const escapeControls = (text: string): string => text.replace(controls, escaped);

/** The same for text of several lines, whose line feeds and tabs stay. */
export const escapeText = (text: string): string =>
  text.replace(controls, (character) => (character === '\n' || character === '\t' ? character : escaped(character)));

/** For a message, which may quote what a program printed with CRLF. */
export const escapeMessage = (message: string): string => escapeText(message.replaceAll('\r\n', '\n'));

/** JSON of the same meaning. `JSON.stringify` escapes only the first 32 controls. */
export const escapeJson = (json: string): string =>
  json.replace(controls, (character) =>
    character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour starts with one.
const harmless = /\x1b\[(?:[\d;:]*m|0?K)|\r|(\p{Cc})/gu;

/** For a program's output: it can set colours and rewrite its line, but not move the cursor or command the terminal. */
export const escapeOutput = (text: string): string =>
  text.replace(harmless, (match, other: string | undefined) => (other ? escapeText(other) : match));

/** Sets apart the start of a colour code at the end of a chunk, which the next chunk may complete. */
export function splitBegunCode(text: string): [whole: string, begun: string] {
  const at = text.lastIndexOf('\x1b');
  return at >= 0 && /^(\[[\d;:]{0,64})?$/.test(text.slice(at + 1)) ? [text.slice(0, at), text.slice(at)] : [text, ''];
}
