import { text } from 'node:stream/consumers';
import { work } from './worker.ts';

await work(JSON.parse(await text(process.stdin)));
