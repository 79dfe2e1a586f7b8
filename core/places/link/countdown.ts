export interface Countdown {
  restart(): void;
  cancel(): void;
}

/** A time limit in turns. A caller that was busy or suspended loses one at most, and first reads what has come. */
export function countdown(turns: number, turnMs: number, onEnd: () => void, onTurn?: () => void): Countdown {
  let left = turns;
  const timer = setInterval(() => {
    left -= 1;
    if (left > 0) return onTurn?.();
    clearInterval(timer);
    onEnd();
  }, turnMs).unref();
  return {
    restart: () => {
      left = turns;
    },
    cancel: () => clearInterval(timer),
  };
}
