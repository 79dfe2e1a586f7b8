type InTurn = <T>(work: () => PromiseLike<T>) => Promise<T>;

/** Gives a function that starts each piece of work once the earlier ones have ended, well or badly. */
export function takingTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}
