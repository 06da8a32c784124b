/** What SPIR-V can ask of an optimizer, besides the meaning of an opcode. Each is one bit of a set. */
export enum Obligation {
  None = 0,
  /** Its meaning is not modelled. What bears it is kept, and is neither moved, copied into a caller nor looked into. */
  Opaque = 0x1,
  /** It describes a type or a declaration, and stays as long as that does. */
  Declares = 0x2,
  /** A variable that bears it changes what the pipeline does, even if no code uses it. */
  ActsUnused = 0x4,

  /** Each access happens as it is written. */
  Volatile = 0x8,
  /** The access also makes writes available or visible, and other accesses rely on that. */
  Publishes = 0x10,
  /** The access may see what another invocation has just written. */
  Coherent = 0x20,
  /** Writes through other declarations may reach this memory. */
  Aliased = 0x40,
  /** No other declaration reaches this memory. */
  Restrict = 0x80,
  /** Nothing is written through this declaration. */
  NonWritable = 0x100,

  /** A promise about these operands, in this place. */
  OperandClaim = 0x200,
  /** A promise about the result, in this place. */
  ValueClaim = 0x400,
  /** A promise about the address of an access. */
  AddressClaim = 0x800,
  /** It depends on which invocations run the instruction together. */
  Convergent = 0x1000,
  /** The value may differ between invocations, and what stands in for it must say so too. */
  NonUniform = 0x2000,

  /** A device may compute the result with fewer bits. */
  Relaxed = 0x4000,
  /** The operation is not rearranged. */
  Precise = 0x8000,
  /** It says which rearrangements are allowed. */
  FastMath = 0x10000,
  /** The result is not what the opcode alone would give. */
  AltersResult = 0x20000,
  /** The result may be stored, and has no other use. */
  FeedsOnlyStores = 0x40000,
  /** Another shader that computes the same must get the same bits. */
  Invariant = 0x80000,

  /** The mode fixes how floats of one width behave, so no float rule applies to them. */
  FixesFloats = 0x100000,
  FlushesDenormals = 0x200000,
  DirectsRounding = 0x400000,
  KeepsSpecialValues = 0x800000,
}
