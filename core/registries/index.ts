export { localRegistryPaths, type Registries, registryAddresses, userRegistries } from './registries.ts';
