import type { NativeOptions } from '../../support/generated/types.ts';

/** The options that only a jail takes. */
type OfJail = Omit<NativeOptions, 'directory' | 'root' | 'approvals'>;

/** Those of `options`. Its type names each, so one that the spec gains cannot be forgotten here. */
export const jailOptionsOf = (options: OfJail): { [Name in keyof Required<OfJail>]: OfJail[Name] } => ({
  passEnv: options.passEnv,
  readable: options.readable,
  writable: options.writable,
  hidden: options.hidden,
  extraCertificates: options.extraCertificates,
  cgroup: options.cgroup,
  maxTemplateBytes: options.maxTemplateBytes,
  storage: options.storage,
});
