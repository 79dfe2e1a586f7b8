import { gzipSync } from 'node:zlib';

/**
 * Runs a program's file only if it has the right hash, and otherwise asks for it. It runs from memory, so that a
 * sandbox can be destroyed on a disk that is full. It prints an empty line for each piece that it gets.
 */
export const loader = `const fs = require("fs"), [, file, cue] = process.argv;
const isSound = (text) => file.endsWith("-" + require("crypto").createHash("sha256").update(text).digest("hex").slice(0, 16) + ".cjs");
const run = (text) => { console.log(cue + " ready"); require("vm").compileFunction(String(text), ["require"], { filename: file })(require); };
const kept = fs.existsSync(file) ? fs.readFileSync(file) : "", chunks = [];
const take = (chunk) => {
  chunks.push(chunk);
  console.log();
  const sent = Buffer.concat(chunks), draft = file + "." + process.pid;
  if (sent.length < 4 || sent.length < 4 + sent.readUInt32BE()) return;
  process.stdin.off("data", take);
  const text = require("zlib").gunzipSync(sent.subarray(4));
  if (!isSound(text)) throw new Error("The program was damaged on its way.");
  try { fs.writeFileSync(draft, text, { mode: 0o600 }); fs.renameSync(draft, file); } catch { fs.rmSync(draft, { force: true }); }
  run(text);
};
if (isSound(kept)) run(kept);
else { process.stdin.on("data", take); console.log(cue + " missing"); }`;

/** What the loader takes once it has said `missing`: the whole file, packed, after its length. */
export function packed(program: string): Buffer {
  const bytes = gzipSync(program, { level: 3 });
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}
