// JavaScript, because the programs use it too.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function interleave(samples, sides) {
  const taken = { ours: [], floor: [] };
  for (let round = -Math.ceil(samples / 10); round < samples; round += 1) {
    for (const side of round % 2 === 0 ? ['ours', 'floor'] : ['floor', 'ours']) {
      const value = await sides[side]();
      if (round >= 0) taken[side].push(value);
    }
  }
  return { ours: median(taken.ours), floor: median(taken.floor) };
}
