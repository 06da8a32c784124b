const UNSIGNED = ['u8', 'u16', 'u32', 'u64', 'v2u32', 'v3u16'];
const INTS = [...UNSIGNED, 'i8', 'i16', 'i32', 'i64', 'v4i32'];
const FLOATS = ['f16', 'f32', 'f64', 'v2f32', 'v3f16'];
const NARROW_FLOATS = ['f16', 'f32', 'v2f32'];
const BOOLS = ['bool', 'v3bool'];
const SCALARS = ['f32', 'i16', 'u64'];
const VEC4 = ['v4f32', 'v4i16', 'v4u64'];
const FLOAT_VEC4 = ['v4f16', 'v4f32', 'v4f64'];

/** The types that T ranges over, and expressions in the notation of expressions.ts. */
export type Group = readonly [types: readonly string[], ...expressions: string[]];

const each = (names: string, form: (name: string) => string) => names.split(' ').map(form);
const at = (composite: string, ...path: number[]) => `(CompositeExtract:S ${composite} #${path.join(' #')})`;
const fill = (base: string, ...writes: [object: string, path: string][]) =>
  writes.reduce((composite, [object, path]) => `(CompositeInsert ${object} ${composite} ${path})`, base);
const ORDERS =
  'ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual';
const FLOAT_ORDERS = ['Ord', 'Unord']
  .flatMap((kind) => each('LessThan LessThanEqual GreaterThan GreaterThanEqual', (name) => `F${kind}${name}`))
  .join(' ');

/** Both arithmetics at once: `_Add` is IAdd and FAdd. */
function inBoth(name: string, ...forms: string[]): Record<string, Group[]> {
  const spelled = (prefix: string, negate: string) =>
    forms.map((form) => form.replaceAll('_Negate', negate).replaceAll('_', prefix));
  return {
    [`integer-${name}`]: [[INTS, ...spelled('I', 'SNegate')]],
    [`float-${name}`]: [[FLOATS, ...spelled('F', 'FNegate')]],
  };
}

/** For each rule, expressions that must make it fire. */
// prettier-ignore
export const CASES: Record<string, Group[]> = {
  copy: [[SCALARS, '(CopyObject x)']],
  'trivial-phi': [[SCALARS, '(Phi p x x)']],
  'phi-with-undef': [[SCALARS, '(Phi p x undef)', '(Phi p undef K)']],
  'select-known-condition': [[VEC4, '(Select true x y)', '(Select false:bool x y)']],
  'select-same': [[SCALARS, '(Select p x x)']],
  'select-with-undef': [[VEC4, '(Select p x undef)', '(Select p undef x)']],
  'bitcast-to-same-type': [[SCALARS, '(Bitcast x)']],
  'branch-on-negation': [[SCALARS, '(Phi (LogicalNot p) x y)']],

  'extract-of-insert': [
    [VEC4, at(fill('x', ['y:S', '#1']), 1), at(fill('x', ['y:S', '#1'], ['z:S', '#2']), 0)],
    [['m2v3f32'], at(fill('x', ['y:v3f32', '#1']), 1, 2), at(fill('x', ['y:S', '#1 #0'], ['z:S', '#1 #1']), 1, 0)],
  ],
  'extract-of-construct': [
    [VEC4, at('(CompositeConstruct:T x:S y:S z:S w:S)', 2)],
    [['v4f32'], ...[0, 1, 2, 3].map((i) => at('(CompositeConstruct:T x:S y:v2f32 z:S)', i))],
    [['sv2f32', 'a2v2f32', 'm2v2f32'], at('(CompositeConstruct:T x:v2f32 y:v2f32)', 1, 0), at('K', 1, 1)],
  ],
  'extract-of-shuffle': [[['v3f32'], ...[0, 1, 2].map((i) => at('(VectorShuffle:T x:v2f32 y:V #1 #2 #5)', i))]],
  'extract-of-undef': [[VEC4, at('undef', 1)]],
  'extract-of-extract': [[['m2v3f32', 'sv3f32'], at('(CompositeExtract:v3f32 x #1)', 2)]],
  'construct-of-extracts': [
    [['v2f32', 'su32', 'a2i8'], `(CompositeConstruct:T ${at('x', 0)} ${at('x', 1)})`],
    [['m3v2f32'], `(CompositeConstruct:v2f32 ${at('x', 2, 0)} ${at('x', 2, 1)})`],
  ],
  'insert-of-same-part': [[['v4f32', 'a3u32'], fill('x', [at('x', 1), '#1']), fill('x', ['y:S', '#0'], [at('x', 1), '#1']), fill('x', ['undef:S', '#2'])]],
  'overwritten-insert': [[['m2v3f32'], fill('x', ['y:S', '#1 #2'], ['z:v3f32', '#1'])], [VEC4, fill('x', ['y:S', '#1'], ['z:S', '#1'])]],
  'insert-of-updated-part': [[['m2v3f32', 'sv3f32'], fill('x', [fill('(CompositeExtract:v3f32 x #1)', ['y:S', '#2']), '#1'])]],
  'inserts-to-construct': [
    [['v3f32', 'a3i16'], ...each('null undef K', (base) => fill(base, ['x:S', '#2'], ['y:S', '#0'])), fill('w', ['x:S', '#2'], ['y:S', '#0'], ['z:S', '#1'])],
    [['m3v2f32'], fill('w', ['x:S', '#1 #1'], ['y:S', '#1 #0'])],
    [['su32'], fill('(CompositeConstruct:T x:S y:S)', ['z:S', '#0'])],
  ],
  'insert-into-constituent': [[['sv3f32'], fill('(CompositeConstruct:T x:v3f32 y:v3f32)', ['z:S', '#1 #2'])]],

  'fold-constants': [
    [INTS, ...each('IAdd IMul SDiv SMod ShiftRightArithmetic SLessThan SMax', (op) => `(${op} J K)`)],
    [FLOATS, ...each('FSub FDiv FUnordEqual FMin', (op) => `(${op} J K)`)],
    [['v3f32', 'a3i8', 'su16'], fill('null', ['K:S', '#1'])],
  ],
  'fold-through-select': [[INTS, '(IMul (Select p J K) L)', '(IEqual (Select p 1 0) 0)', '(SNegate (Select p:bool J K))'], [FLOAT_VEC4, '(VectorTimesScalar K (Select p:bool 3:S 5:S))']],
  'fold-through-phi': [[INTS, '(ISub L (Phi p:bool J K))', '(INotEqual (Phi p:bool 1 0) 0)']],

  'identity-operand': [
    [INTS, ...each('IAdd ISub BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic UMax', (op) => `(${op} x 0)`), '(IAdd 0 x)', '(IMul:U 1 x)', '(SDiv x 1)', '(BitwiseAnd -1 x)', '(UMin x -1)'],
    [UNSIGNED, '(UDiv x 1)'],
    [BOOLS, '(LogicalAnd p true)', '(LogicalOr false p)', '(LogicalEqual true p)', '(LogicalNotEqual p false)'],
  ],
  'absorbing-operand': [
    [INTS, ...each('IMul SDiv SRem SMod BitwiseAnd ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic UMin', (op) => `(${op} 0 x)`), '(IMul x 0:U)', '(BitwiseOr x -1)', '(UMax x -1)'],
    [UNSIGNED, '(UDiv 0 x)', '(UMod 0 x)'],
    [BOOLS, '(LogicalAnd p false)', '(LogicalOr true p)'],
  ],
  'same-operands': [
    [INTS, ...each('ISub SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor UMin UMax SMin SMax', (op) => `(${op} x x)`)],
    [UNSIGNED, '(UDiv x x)', '(UMod x x)'],
    [BOOLS, ...each('And Or Equal NotEqual', (op) => `(Logical${op} p p)`)],
  ],
  'complementary-operands': [
    [INTS, ...each('IAdd BitwiseAnd BitwiseOr BitwiseXor', (op) => `(${op} x (Not x))`)],
    [BOOLS, ...each('And Or Equal NotEqual', (op) => `(Logical${op} (LogicalNot p) p)`)],
  ],
  involution: [[INTS, '(SNegate (SNegate x))', '(Not:U (Not x))'], [['u32'], '(BitReverse (BitReverse x))'], [BOOLS, '(LogicalNot (LogicalNot p))'], [['m2v3f32'], '(Transpose:T (Transpose:m3v2f32 x))']],
  absorption: [[INTS, '(BitwiseAnd x (BitwiseOr y x))', '(BitwiseOr (BitwiseOr x y) x)'], [BOOLS, '(LogicalOr p (LogicalAnd p q))', '(LogicalAnd p (LogicalAnd q p))']],
  'de-morgan': [[INTS, '(BitwiseOr (Not x) (Not y))'], [BOOLS, '(LogicalAnd (LogicalNot p) (LogicalNot q))']],
  'remainder-by-one': [[UNSIGNED, ...each('UMod SRem SMod', (op) => `(${op} x 1)`)]],
  'integer-negation': [[INTS, '(ISub 0 x)', '(IMul -1 x)', '(IMul x -1)', '(SDiv x -1)']],
  'xor-with-ones': [[INTS, '(BitwiseXor -1 x)']],
  'xor-cancels': [[INTS, '(BitwiseXor y (BitwiseXor x y))']],
  'remainder-from-quotient': [[UNSIGNED, '(ISub x (IMul y (UDiv x y)))']],

  'float-add-zero': [[FLOATS, '(FAdd 0 x)', '(FAdd x -0)', '(FSub x 0)', '(FSub null x)']],
  'float-times-one': [[FLOATS, '(FMul 1 x)', '(FDiv x 1)'], [FLOAT_VEC4, '(VectorTimesScalar x 1:S)'], [['m2v3f32'], '(MatrixTimesScalar x 1:S)']],
  'float-times-minus-one': [[FLOATS, '(FMul -1 x)', '(FDiv x -1)'], [FLOAT_VEC4, '(VectorTimesScalar x -1:S)']],
  'float-times-zero': [
    [FLOATS, '(FMul x 0)', '(FDiv 0 x)'],
    [['v2f32'], '(Dot:S x null)', '(VectorTimesScalar 0 x:S)', '(MatrixTimesVector:v3f32 null:m2v3f32 x)', '(OuterProduct:m2v2f32 x 0)'],
  ],
  'float-double-negation': [[FLOATS, '(FNegate (FNegate x))']],
  'divide-by-power-of-two': [[FLOATS, '(FDiv x [4,-0.125])']],
  'divide-by-constant': [[NARROW_FLOATS, '(FDiv x 3)', '(FDiv x K)']],
  'dot-with-unit-vector': [[FLOAT_VEC4, '(Dot:S x [0,0,1,0])', '(Dot:S [1,0,0,0] x)']],
  'times-identity-matrix': [[['v2f32'], '(VectorTimesMatrix x [1,0,0,1]:m2v2f32)', '(MatrixTimesVector:T [1,0,0,1]:m2v2f32 x)', '(MatrixTimesMatrix x:m2v3f32 [1,0,0,1]:m2v2f32)']],
  'times-transposed-matrix': [[['v2f32'], '(MatrixTimesVector:v3f32 (Transpose:m2v3f32 y:m3v2f32) x)', '(VectorTimesMatrix:v3f32 x (Transpose:m3v2f32 y:m2v3f32))']],

  ...inBoth('terms-cancel', '(_Add (_Sub x y) y)', '(_Add y (_Sub x y))', '(_Sub (_Add x y) x)', '(_Sub x (_Add y x))', '(_Sub x (_Sub x y))', '(_Sub (_Sub x y) x)'),
  ...inBoth('negated-term', '(_Add x (_Negate y))', '(_Add (_Negate x) y)', '(_Sub x (_Negate y))'),
  ...inBoth('negated-difference', '(_Negate (_Sub x y))'),
  ...inBoth('negated-factor', '(_Mul (_Negate x) (_Negate y))', '(_Mul K (_Negate x))'),
  ...inBoth('negated-product', '(_Negate (_Mul x K))', '(_Negate (_Mul K x))'),
  ...inBoth('common-factor', '(_Add (_Mul x y) (_Mul z x))', '(_Sub (_Mul y x) (_Mul x z))'),
  ...inBoth('combine-offsets', ...['(_Add x J)', '(_Sub x J)', '(_Sub J x)'].flatMap((inner) => [`(_Add K ${inner})`, `(_Sub ${inner} K)`, `(_Sub K ${inner})`]), '(_Negate (_Add x K))', '(_Sub (_Negate x) K)', ...['(_Sub x 3)', '(_Sub 3 x)'].map((twice) => `(_Mul (_Negate ${twice}) ${twice})`)),
  'float-combine-factors': [
    [['f64', 'v2f64'], ...['(FMul x 3)', '(FDiv x 7)', '(FDiv 5 x)'].flatMap((inner) => [`(FMul K ${inner})`, `(FDiv ${inner} 10)`, `(FDiv 11 ${inner})`])],
    [FLOAT_VEC4, '(VectorTimesScalar (VectorTimesScalar x 3:S) K:S)', '(FMul (VectorTimesScalar x J:S) K)'],
  ],
  'gather-scalars': [[['v3f32', 'v2f64'], '(VectorTimesScalar (VectorTimesScalar x y:S) z:S)', '(VectorTimesScalar (FMul w (VectorTimesScalar x y:S)) 3:S)', '(FMul (VectorTimesScalar x y:S) (VectorTimesScalar w z:S))'], [['v2f32'], '(FDiv (VectorTimesScalar x y:S) (CompositeConstruct:T z:S z:S))', '(VectorTimesScalar (FDiv x (CompositeConstruct:T z:S z:S)) y:S)']],
  'combine-constants': [[INTS, ...each('IMul BitwiseAnd BitwiseOr BitwiseXor UMin UMax SMin SMax', (op) => `(${op} J (${op} x K))`)]],
  'gather-constants': [[INTS, ...each('IAdd IMul BitwiseAnd BitwiseOr BitwiseXor', (op) => `(${op} (${op} x J) (${op} K:U y))`)]],

  'redundant-mask': [
    [INTS, '(BitwiseAnd (ShiftLeftLogical x 4) K)', '(BitwiseAnd (ShiftRightLogical x J) K)', '(BitwiseAnd (UMin x 5) K)'],
    [['u32'], '(BitwiseAnd (UConvert:T x:u8) 255)', '(BitwiseAnd (BitFieldUExtract x y 3) K)', '(BitwiseAnd (UMod x 6) K)'],
  ],
  'masked-operation': [[INTS, ...each('IAdd ISub BitwiseOr BitwiseXor', (op) => `(BitwiseAnd (${op} x 16) K)`), '(BitwiseAnd (BitwiseOr (ShiftLeftLogical y 4) x) K)']],
  'already-below': [[UNSIGNED, ...each('UMod UDiv UMin', (op) => `(${op} (BitwiseAnd x 7) K)`)]],
  'combine-shifts': [[INTS, ...each('ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic', (op) => `(${op} (${op} x J) K)`)], [['i64'], '(ShiftRightArithmetic (ShiftRightArithmetic x 63:u8) 63:i8)']],
  'shift-there-and-back': [[INTS, '(ShiftLeftLogical (ShiftRightLogical x K) K)', '(ShiftRightLogical (ShiftLeftLogical x K) K)']],
  'shift-as-factor': [[INTS, '(IMul (ShiftLeftLogical x 3) K)', '(ShiftLeftLogical (IMul K x) 7)']],

  'compare-with-itself': [[INTS, ...each(`IEqual INotEqual ${ORDERS}`, (op) => `(${op} x x)`)]],
  'compare-outside-range': [
    [INTS, ...each(`IEqual INotEqual ${ORDERS}`, (op) => `(${op} (BitwiseAnd x 7) K)`), '(ULessThan x 0)', '(UGreaterThanEqual -1 x)', '(UGreaterThan 8 (BitwiseAnd x 7))', '(SGreaterThan 8 (BitwiseAnd x 7))'],
    [['i8', 'u8'], '(SGreaterThan x 127)', '(SLessThanEqual -128 x)'],
  ],
  'compare-outside-clamp': [[FLOATS, ...each(FLOAT_ORDERS, (op) => `(${op} (FClamp x -1 1) K)`), '(FOrdLessThan 1 (FClamp x 0 1))']],
  'compare-offset': [[INTS, '(IEqual (IAdd x J) K)', '(INotEqual K:U (IAdd J x))']],
  'compare-difference': [[INTS, '(IEqual (ISub x y) 0)', '(INotEqual 0 (BitwiseXor x y))']],
  'negated-comparison': [
    [INTS, ...each(`IEqual INotEqual ${ORDERS}`, (op) => `(LogicalNot (${op} x y))`)],
    [FLOATS, ...each(`FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual ${FLOAT_ORDERS}`, (op) => `(LogicalNot (${op} x y))`)],
    [BOOLS, '(LogicalNot (LogicalEqual p q))', '(LogicalNot (LogicalNotEqual p q))'],
  ],
  'compare-with-boolean': [[BOOLS, '(LogicalEqual p false)', '(LogicalNotEqual true p)']],
  'any-or-all-of-splat': [[['bool'], ...each('Any All', (op) => `(${op}:T (CompositeConstruct:v2bool p p))`)]],
  'select-equal-constants': [[VEC4, '(Select p 0 null)']],
  'select-of-booleans': [[BOOLS, '(Select p true false)', '(Select p false true)']],
  'select-on-negation': [[VEC4, '(Select (LogicalNot p) x y)']],
  'select-in-select': [[VEC4, '(Select p (Select p x y) z)', '(Select p x (Select p y z))']],
  'select-on-equality': [[INTS, '(Select (IEqual x y) x y)', '(Select (INotEqual y x) x y)']],
  'select-as-shuffle': [[VEC4, '(Select [true,false,false,true]:B x y)']],
  'select-on-splat': [[['v2f32'], '(Select (CompositeConstruct:B p:bool p:bool) x y)']],

  'mix-at-an-end': [[FLOATS, '(FMix x y 0)', '(FMix x y 1)']],
  'mix-of-itself': [[FLOATS, '(FMix x x 0.75)']],
  'mix-from-zero': [[FLOATS, '(FMix 0 x y)']],
  'fma-with-constant': [[FLOATS, '(Fma x 0 y)', '(Fma x y 0)', '(Fma 1 x y)']],
  'first-power': [[NARROW_FLOATS, '(Pow x 1)']],
  'already-whole': [[FLOATS, '(Floor (Ceil x))', '(Trunc (RoundEven x))'], [['f16', 'f32'], '(Ceil (ConvertSToF:T x:i32))']],
  'magnitude-ignores-sign': [[FLOATS, '(FAbs (FAbs x))', '(FAbs (FNegate x))']],
  'extreme-of-itself': [[FLOATS, ...each('FMin FMax NMin NMax', (op) => `(${op} x x)`)]],
  'repeated-clamp': [[FLOATS, '(NClamp (NClamp x y z) y z)', '(FClamp (FClamp x 0 1) 0 1)'], [INTS, '(SClamp (SClamp x y z) y z)']],
  'integer-clamp': [[INTS, '(UMin (UMax x J) K)', '(SMin K (SMax J x))']],
  'float-clamp': [[FLOATS, '(FMin (FMax x J) K)', '(NMin (NMax x 0) 1)']],
  'length-of-difference': [[FLOATS, '(Length:S (FSub x y))']],
  'root-of-dot': [[FLOAT_VEC4, '(Sqrt (Dot:S x x))']],

  'bitcast-of-bitcast': [[['u32', 'v2f16', 'v4i8'], '(Bitcast:T (Bitcast:f32 x))', '(Bitcast:i32 (Bitcast:v2u16 x))']],
  'sign-cast-of-result': [[INTS, ...each('IAdd SDiv SMod ShiftRightArithmetic', (op) => `(Bitcast:U (${op} x y))`), '(Bitcast:U (Not x))']],
  'sign-cast-of-operand': [[INTS, ...each('IMul SRem ShiftRightLogical ULessThan', (op) => `(${op} (Bitcast:U x) y:U)`), '(ISub x (Bitcast:U y))', '(SDiv (Bitcast:U x) (Bitcast:U y))'], [['u16', 'i32'], '(ConvertUToF:f32 (Bitcast:U x))', '(SConvert:i64 (Bitcast:U x))']],
  'combine-resizes': [
    [['u16'], ...each('UConvert SConvert', (inner) => `(UConvert:T (${inner}:u64 x))`), '(UConvert:u8 (SConvert:u32 x))', '(UConvert:u32 (SConvert:u64 x))', '(SConvert:u64 (UConvert:u32 x))', '(SConvert:i64 (SConvert:i32 x))', '(SConvert:i8 (UConvert:u16 x:u64))'],
  ],
  'convert-after-widening': [[['f16', 'f32'], '(FConvert:T (FConvert:f64 x))'], [['f32'], '(FConvert:f16 (FConvert:f64 x))']],
  'truncate-before-conversion': [[['f32'], '(ConvertFToS:i16 (Trunc x))', '(ConvertFToU:u32 (Trunc x))']],

  'spelled-out-transpose': [
    [['v2f32', 'v3f32'], `(CompositeConstruct:m2v3f32 ${[0, 1].map((i) => `(CompositeConstruct:v3f32 ${each('x y z', (row) => at(row, i)).join(' ')})`).join(' ')})`],
  ],
  'vectorize-conversions': [[['i32', 'u32'], ...each('Bitcast ConvertSToF', (op) => `(CompositeConstruct:v2f32 (${op}:f32 x) (${op}:f32 y))`)]],
  'constant-component-index': [[VEC4, '(VectorExtractDynamic:S x 3:u32)', '(VectorInsertDynamic x y:S 1:i8)']],
  'gather-components': [
    [VEC4, '(VectorShuffle x y #4 #5 #6 #7)', `(CompositeConstruct:T ${at('x', 3)} ${at('y', 0)} ${at('x', 1)} ${at('z', 1)})`, fill('x', [at('y', 2), '#0'], ['z:S', '#1']), '(VectorShuffle (VectorShuffle x y #7 #0 #5 #2) K #1 #3 #4 #7)'],
    [['v3f32'], `(CompositeConstruct:V ${at('x', 0)} ${at('x', 1)} ${at('x', 2)} 1:S)`],
  ],
  'bypass-moves': [[['v4u32'], '(IAdd (VectorShuffle x y #7 #0 #5 #2) (VectorShuffle (VectorShuffle x y #7 #0 #5 #2) z #1 #1 #3 #4))']],
  'unused-shuffle-operand': [[['v4u32'], '(VectorShuffle x (Not y) #1 #0 #3 #3)', '(VectorShuffle:T (Not y:v2u32) x #2 #5 #3 #3)']],
  'times-splat': [[['v2f32'], '(FMul (CompositeConstruct:T x:S x:S) y)']],
  'component-of-mix': [[FLOAT_VEC4, at('(FMix x y [0.5,0,1,2])', 1), at('(FMix x y [0.5,0,1,2])', 2)]],
  scalarize: [
    [['v2f32'], at('(FDiv K x)', 1), at('(VectorTimesScalar x y:S)', 0), at('(FClamp x 0 (CompositeConstruct:T y:S z:S))', 1), at('(Select p:bool x K)', 1), at('(ConvertSToF:T x:v2i16)', 0)],
  ],
};

CASES['float-negated-factor'].push([FLOATS, '(FDiv 3 (FNegate x))']);
CASES['float-negated-product'].push([FLOATS, '(FNegate (FDiv 3 x))']);
CASES['float-common-factor'].push([['v2f32'], '(FSub (VectorTimesScalar x z:S) (VectorTimesScalar y z:S))']);

/** Expressions that resemble a case, and must be left as they are. */
// prettier-ignore
export const NEAR_MISSES: Group[] = [
  [['u32', 'v2u16'], '(SNegate (UDiv x 7))', '(UDiv (SNegate x) 7)', '(SDiv (SNegate x) 7)', '(UDiv x -1)', '(UDiv (IMul x 6) 3)', '(SDiv 1 x)', '(ShiftLeftLogical 1 x)', '(ULessThan (IAdd x 1) 5)', '(SLessThan x 0)', '(SMin x -1)', '(UDiv 7 0)', '(ShiftLeftLogical 1 32)', '(ShiftLeftLogical (ShiftLeftLogical x 32) 1)', '(ShiftRightArithmetic (ShiftLeftLogical x 3) 3)', '(BitwiseAnd (IAdd x 1) 2)', '(BitwiseAnd (ISub 16 x) 15)', '(UMin (UMax x 5) 3)', '(Select (IEqual x y) x z)', '(Select p (Select q x y) z)'],
  [['v2u32'], '(IAdd x [0,1])', '(IMul x [1,0])', '(VectorExtractDynamic:S x 2:u32)', '(VectorShuffle x x #1 #0)', `(CompositeConstruct:su32 ${at('x', 0)} ${at('x', 1)})`, at('(IAdd x y)', 0)],
  [['u16'], '(UConvert:T (UConvert:u8 x))', '(UConvert:u64 (SConvert:u32 x))', '(SConvert:i64 (UConvert:u32 x))', '(UDiv (Bitcast:T x:U) y)', '(IAdd (Bitcast:T x:f16) y)'],
  [['f32', 'v2f16'], '(FSub x x)', '(FDiv x x)', '(FDiv 1 x)', '(FDiv x 0)', '(FDiv 1 0)', '(FOrdEqual x x)', '(FMul 0 Infinity)', '(Sqrt -1)', '(FMix x y 0.5)', '(Select (FOrdEqual x y) x y)', '(FOrdLessThan (FClamp x 0 1) 1)', '(FOrdEqual (FClamp x 0 1) 0.5)', '(FMin (FMax x 1) 0)', '(FSub (FAdd x 12288) 12288)'],
  [['f32'], '(FMul (FMul x 1e30) 1e30)', '(FMul (FMul x 1e-30) 1e-30)', '(FAdd (FAdd x 3e38) 3e38)', '(FAdd (FSub x 1) 1e-10)', '(FDiv x 3e38)', '(FDiv x 1e-40)', '(FConvert:T (FConvert:f16 x))', '(ConvertFToS:i32 3e9)', '(ConvertFToS:i32 (Floor x))'],
  [['f16'], '(FMul (FMul x 300) 300)'],
  [['v3f16'], '(VectorTimesScalar (VectorTimesScalar x y:S) z:S)'],
  [['v3f32'], '(VectorTimesScalar (VectorTimesScalar x 1e20:S) z:S)', '(FDiv (VectorTimesScalar x y:S) z)', '(FMul (VectorTimesScalar x y:S) z)', '(FAdd (VectorTimesScalar (VectorTimesScalar x y:S) z:S) (VectorTimesScalar x y:S))'],
  [['v3f32'], '(Dot:S x [0,2,0])', '(Dot:S x [1,1,0])', '(VectorTimesMatrix:v2f32 x [1,0,0,1,0,0]:m2v3f32)', fill('x', ['y:S', '#0'], ['z:S', '#1'])],
  [['m2v3f32'], `(CompositeExtract:v3f32 ${fill('x', ['y:S', '#1 #2'])} #1)`, fill('x', ['y:v3f32', '#1'], ['z:S', '#1 #2'])],
  [['a1000000u32'], fill('null', ['1:S', '#5'], ['2:S', '#6'])],
];
