import { randomInt } from 'node:crypto';
import { errAsync } from 'neverthrow';
import { attempt, type Fallible } from '../support/errors/result.ts';
import { entriesAmong, storedNames } from '../workspace/saved/entries.ts';

const adjectives = `able amber bold brave brisk calm clear cosy crisp dapper deft eager early even fair fancy fleet fond
  fresh gentle glad golden grand happy hardy humble icy jolly jaunty keen kind light lively loyal lucky mellow merry
  mild neat nimble noble olive plucky polite proud quick quiet rapid ready rosy sharp shy silver snug spry steady sunny
  swift tidy trusty vivid warm wise zesty`.split(/\s+/);

const animals =
  `ant badger bear beaver bison camel crab crane deer dingo dove eagle eel elk falcon ferret finch fox frog
  gecko goat goose hare hawk heron ibis jay koala lark lemur llama lynx mole moose moth newt otter owl panda pika pony
  puffin quail raven robin seal shrew sloth snail stoat swan tapir tiger toad trout turtle viper vole walrus whale wolf
  wren yak zebra`.split(/\s+/);

const pick = (words: readonly string[]): string => words[randomInt(words.length)] ?? '';

const shortId = (): string => `${pick(adjectives)}-${pick(animals)}`;

/** For where short ids run out, or a clash could not be retried. */
export const longerId = (): string => `${shortId()}-${randomInt(10_000, 100_000)}`;

const [shortTries, mostTries] = [4, 8];

/** Calls `make` with the given id, or else with readable ones until one is free. */
export function withNewId<T>(given: string | undefined, make: (id: string) => Fallible<T>): Fallible<T> {
  if (given !== undefined) return make(given);
  // A namesake would hide the patch that was saved from an earlier sandbox.
  return attempt(async () => new Set(entriesAmong(await storedNames()).map(({ id }) => id))).andThen((saved) => {
    const next = (tries: number): Fallible<T> => {
      const id = tries <= shortTries ? shortId() : longerId();
      if (saved.has(id)) return next(tries + 1);
      return make(id).orElse((error) =>
        error.code === 'AlreadyExists' && tries < mostTries ? next(tries + 1) : errAsync(error),
      );
    };
    return next(1);
  });
}
