export { isRelaxedAtomicStore, isVolatileAccess } from '../semantics/accesses';
export { isReadOnlyMemory } from '../semantics/constant-memory';
export { basePointerOf, dataTypeOf, rootOf, storageOf, writeTargetOf } from '../semantics/pointers';
