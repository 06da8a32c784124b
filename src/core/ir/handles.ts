declare const brand: unique symbol;

/**
 * An instruction. The number is also its uid: the input's instructions count from 1 in file order, and no number
 * is ever used twice.
 */
export type Inst = number & { readonly [brand]: 'Inst' };

/** A SPIR-V id. */
export type Id = number & { readonly [brand]: 'Id' };

/** A block, by the id of its OpLabel. */
export type Block = Id;

/** A function, by the id of its OpFunction. */
export type Func = Id;

/** One operand that refers to an id. */
export type Use = number & { readonly [brand]: 'Use' };

// Both are falsy, so `if (inst)` asks whether there is one.
export const NO_INST = 0 as Inst;
export const NO_ID = 0 as Id;
