import type { RequestTransformation } from '../../../generated/types.ts';

/** A rule that sets only the values that it matches on holds nothing that the sandbox does not send itself. */
const holdsSecret = ({ match, transform }: RequestTransformation): boolean =>
  Object.values(transform.headers).some((set) => !match.headers?.some(({ value }) => value?.exact === set));

/** The hosts that the gateway holds a secret for. It never keeps the values. */
export class SecretHosts {
  readonly #byMatch = new Map<string, string>();

  get held(): string[] {
    return [...new Set(this.#byMatch.values())];
  }

  clear(): void {
    this.#byMatch.clear();
  }

  add(rules: readonly RequestTransformation[]): void {
    for (const rule of rules) {
      if (holdsSecret(rule)) this.#byMatch.set(JSON.stringify(rule.match), rule.match.host.toLowerCase());
      else this.#byMatch.delete(JSON.stringify(rule.match));
    }
  }
}
