export { Effect, effectOf } from '../semantics/effects';
export { mayRemoveIfUnused as isRemovableWhenUnused } from '../semantics/obligations';
