export { localRegistryPaths, type Registries, registryAddresses, userRegistries } from './registries.ts';
export { registryCertificates } from './tools/all.ts';
