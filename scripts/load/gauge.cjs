// Loaded by the caller and by the host, so that both are measured alike.
const { readdirSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

require('node:v8').setFlagsFromString('--expose-gc');
const collect = require('node:vm').runInNewContext('gc');

module.exports = async function gauge() {
  // Buffers are freed, and pipes closed, some turns after their last use.
  for (let round = 0; round < 2; round += 1) {
    collect();
    await sleep(20);
  }
  const { heapUsed, external, rss } = process.memoryUsage();
  return { live: heapUsed + external, resident: rss, descriptors: readdirSync('/proc/self/fd').length };
};
