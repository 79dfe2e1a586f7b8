import type { Case } from '../../conformance/case.ts';
import { cases as allCases } from '../../conformance/cases/index.ts';
import { capabilities, descriptiveCapabilities } from '../../spec/capabilities.ts';
import { errors } from '../../spec/errors.ts';
import type { Handle } from '../../spec/schema.ts';

const checks = (one: Case, operation: string): boolean => one.checks.some((name) => name === operation);
const sees = (one: Case, code: string): boolean => one.sees?.some((name) => name === code) ?? false;
const applies = (one: Case, capability: string): unknown => Reflect.get(one.when ?? {}, capability);
const refuses = (one: Case, capability: string): boolean =>
  applies(one, capability) === false && sees(one, 'Unsupported');

/** What the spec has and no case covers. It trusts what cases declare, since a run holds them to that. */
export function missingCases(handles: readonly Handle[], cases: readonly Case[] = allCases): string[] {
  const problems: string[] = [];
  const need = (what: string, covers: (one: Case) => boolean): void => {
    if (!cases.some(covers)) problems.push(`No conformance case ${what}.`);
  };
  for (const { name, operations, dispose } of handles) {
    if (dispose) need(`checks ${name}.dispose`, (one) => checks(one, `${name}.dispose`));
    for (const [method, { capability }] of Object.entries(operations)) {
      const operation = `${name}.${method}`;
      // Seeing an operation refused says nothing of how it works.
      need(`checks ${operation}`, (one) => checks(one, operation) && !sees(one, 'Unsupported'));
      if (capability === undefined) continue;
      need(
        `sees Unsupported from ${operation} without \`${capability}\``,
        (one) => checks(one, operation) && refuses(one, capability),
      );
    }
  }
  for (const code of Object.keys(errors)) need(`sees the error code ${code}`, (one) => sees(one, code));
  for (const name of Object.keys(capabilities)) {
    need(`proves the capability \`${name}\``, (one) => applies(one, name) === true && !sees(one, 'Unsupported'));
    if (!descriptiveCapabilities.includes(name))
      need(`sees Unsupported without \`${name}\``, (one) => refuses(one, name));
  }
  return problems;
}
