/** What SPIR-V can ask of an optimizer, besides the meaning of an opcode. Each is one bit of a set. */
export enum Obligation {
  None = 0,
  /** Its meaning is not modelled. What bears it is kept, and is neither moved, copied into a caller nor looked into. */
  Opaque = 1 << 0,
  /** It describes a type or a declaration, and stays as long as that does. */
  Declares = 1 << 1,
  /** A variable that bears it changes what the pipeline does, even if no code uses it. */
  ActsUnused = 1 << 2,

  /** Each access happens as it is written. */
  Volatile = 1 << 3,
  /** The access also makes writes available or visible, and other accesses rely on that. */
  Publishes = 1 << 4,
  /** The access may see what another invocation has just written. */
  Coherent = 1 << 5,
  /** Writes through other declarations may reach this memory. */
  Aliased = 1 << 6,
  /** No other declaration reaches this memory. */
  Restrict = 1 << 7,
  /** Nothing is written through this declaration. */
  NonWritable = 1 << 8,

  /** A promise about these operands, in this place. */
  OperandClaim = 1 << 9,
  /** A promise about the result, in this place. */
  ValueClaim = 1 << 10,
  /** A promise about the address of an access. */
  AddressClaim = 1 << 11,
  /** It depends on which invocations run the instruction together. */
  Convergent = 1 << 12,
  /** The value may differ between invocations, and what stands in for it must say so too. */
  NonUniform = 1 << 13,

  /** A device may compute the result with fewer bits. */
  Relaxed = 1 << 14,
  /** The operation is not rearranged. */
  Precise = 1 << 15,
  /** It says which rearrangements are allowed. */
  FastMath = 1 << 16,
  /** The result is not what the opcode alone would give. */
  AltersResult = 1 << 17,
  /** The result may be stored, and has no other use. */
  FeedsOnlyStores = 1 << 18,
  /** Another shader that computes the same must get the same bits. */
  Invariant = 1 << 19,

  /** The mode fixes how floats of one width behave, so no float rule applies to them. */
  FixesFloats = 1 << 20,
  FlushesDenormals = 1 << 21,
  DirectsRounding = 1 << 22,
  KeepsSpecialValues = 1 << 23,
}
