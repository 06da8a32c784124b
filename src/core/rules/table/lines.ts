// The rules that are patterns, in order of preference. docs/development.md has the notation, and
// ../notation/functions.ts the functions. The first line of a name gives the reason for all. `#` starts a comment.

function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line !== '' && !line.startsWith('#'));
}

/** These reuse a value that exists, so they are tried before constants are folded. */
export const MOVES: readonly string[] = linesOf(`
copy any: (CopyObject x) => x -- {0} only copies its operand.
select-known-condition any: (Select true x y) => x -- The condition of {0} is a constant.
select-known-condition any: (Select false x y) => y
select-same any: (Select p x x) => x -- {0} chooses between a value and itself.
select-with-undef any: (Select p undef x) => x -- {0} chooses between a value and an undefined one, which may as well be that value.
select-with-undef any: (Select p x undef) => x
bitcast-to-same-type any: (Bitcast x) => x -- {0} casts a value to the type that it has.
`);

export const LAWS: readonly string[] = linesOf(`
# Laws of integers and booleans
identity-operand int: (IAdd|ISub|BitwiseOr|BitwiseXor|UMax|ShiftLeftLogical|ShiftRightLogical|ShiftRightArithmetic x 0) => x -- The constant operand of {0} leaves the other as it is.
identity-operand int: (IMul|UDiv|SDiv x 1) => x
identity-operand int: (BitwiseAnd|UMin x -1) => x
identity-operand bool: (LogicalAnd|LogicalEqual p true) => p
identity-operand bool: (LogicalOr|LogicalNotEqual p false) => p
absorbing-operand int: (IMul|UDiv|SDiv|UMod|SRem|SMod|BitwiseAnd|UMin|ShiftLeftLogical|ShiftRightLogical|ShiftRightArithmetic K=0 x) => K -- The constant operand of {0} decides its result.
absorbing-operand int: (BitwiseOr|UMax K=-1 x) => K
absorbing-operand bool: (LogicalAnd K=false p) => K
absorbing-operand bool: (LogicalOr K=true p) => K
same-operands int: (ISub|UMod|SRem|SMod|BitwiseXor x x) => 0 -- Both operands of {0} are the same value.
same-operands int: (UDiv|SDiv x x) => 1
same-operands int: (BitwiseAnd|BitwiseOr|UMin|UMax|SMin|SMax x x) => x
same-operands bool: (LogicalAnd|LogicalOr p p) => p
same-operands bool: (LogicalEqual p p) => true
same-operands bool: (LogicalNotEqual p p) => false
complementary-operands int: (BitwiseAnd x (Not x)) => 0 -- One operand of {0} is the complement of the other.
complementary-operands int: (IAdd|BitwiseOr|BitwiseXor x (Not x)) => -1
complementary-operands bool: (LogicalAnd|LogicalEqual p (LogicalNot p)) => false
complementary-operands bool: (LogicalOr|LogicalNotEqual p (LogicalNot p)) => true
involution int: (op (op x)) => x for op in SNegate Not BitReverse -- {0} undoes the same operation on its operand.
involution bool: (LogicalNot (LogicalNot p)) => p
involution float [AnyMode]: (Transpose (Transpose x)) => x
absorption int: (op x (dual x y)) => x for op/dual in BitwiseAnd/BitwiseOr BitwiseOr/BitwiseAnd -- One operand of {0} already contains the other.
absorption int: (op x z=(op x y)) => z for op in BitwiseAnd BitwiseOr
absorption bool: (op p (dual p q)) => p for op/dual in LogicalAnd/LogicalOr LogicalOr/LogicalAnd
absorption bool: (op p s=(op p q)) => s for op in LogicalAnd LogicalOr
de-morgan int: (op (Not:once x) (Not:once y)) => (Not (dual x y)) for op/dual in BitwiseAnd/BitwiseOr BitwiseOr/BitwiseAnd -- Both operands of {0} are complements, so one complement of the dual operation does.
de-morgan bool: (op (LogicalNot:once p) (LogicalNot:once q)) => (LogicalNot (dual p q)) for op/dual in LogicalAnd/LogicalOr LogicalOr/LogicalAnd
remainder-by-one int: (UMod|SRem|SMod x 1) => 0 -- Dividing by one leaves no remainder for {0}.
integer-negation int: (ISub 0 x) => (SNegate x) -- {0} subtracts from zero, or scales by minus one.
integer-negation int: (IMul|SDiv x -1) => (SNegate x)
xor-with-ones int: (BitwiseXor x -1) => (Not x) -- {0} flips every bit.
xor-cancels int: (BitwiseXor y (BitwiseXor x y)) => x -- {0} flips the same bits a second time.
remainder-from-quotient int: r=(ISub x (IMul:once q=(UDiv:once x y) y)) => (UMod x y) if (same-type q r) -- {0} subtracts the whole multiples of a divisor, which leaves the remainder.

# Sums and products of integers
integer-terms-cancel int: (IAdd (ISub x y) y) => x -- {0} adds and subtracts the same value.
integer-terms-cancel int: (ISub (IAdd x y) x) => y
integer-terms-cancel int: (ISub x (IAdd x y)) => (SNegate y)
integer-terms-cancel int: (ISub x (ISub x y)) => y
integer-terms-cancel int: (ISub (ISub x y) x) => (SNegate y)
integer-negated-term int: (IAdd x (SNegate y)) => (ISub x y) -- {0} can take the sign of its negated operand into its own operation.
integer-negated-term int: (ISub x (SNegate y)) => (IAdd x y)
integer-negated-difference int: (SNegate (ISub:once x y)) => (ISub y x) -- {0} negates a difference, which is the difference the other way round.
integer-negated-factor int: (IMul (SNegate x) (SNegate y)) => (IMul x y) -- The sign of a negated operand of {0} cancels against the other, or goes into a constant.
integer-negated-factor int: (IMul (SNegate x) K) => (IMul x (SNegate K))
integer-negated-product int: (SNegate (IMul:once x K)) => (IMul x (SNegate K)) -- {0} negates a product with a constant, so the constant can take the sign.
integer-common-factor int: (op (IMul:once x y) (IMul:once x z)) => (IMul x (op y z)) for op in IAdd ISub -- Both terms of {0} have the same factor, so one multiplication does.
integer-combine-offsets int: (IAdd (IAdd x J) K) => (IAdd x (IAdd J K)) -- {0} and its operand each add a constant or change the sign, which one operation can do.
integer-combine-offsets int: (IAdd (ISub x J) K) => (IAdd x (ISub K J))
integer-combine-offsets int: (IAdd (ISub J x) K) => (ISub (IAdd J K) x)
integer-combine-offsets int: (ISub (IAdd x J) K) => (IAdd x (ISub J K))
integer-combine-offsets int: (ISub (ISub x J) K) => (IAdd x (ISub (SNegate J) K))
integer-combine-offsets int: (ISub (ISub J x) K) => (ISub (ISub J K) x)
integer-combine-offsets int: (ISub K (IAdd x J)) => (ISub (ISub K J) x)
integer-combine-offsets int: (ISub K (ISub x J)) => (ISub (IAdd J K) x)
integer-combine-offsets int: (ISub K (ISub J x)) => (IAdd x (ISub K J))
integer-combine-offsets int: (ISub (SNegate x) K) => (ISub (ISub 0 K) x)
integer-combine-offsets int: (SNegate (IAdd x J)) => (ISub (ISub 0 J) x)
integer-combine-offsets int: (SNegate (ISub x J)) => (ISub (IAdd 0 J) x)
integer-combine-offsets int: (SNegate (ISub J x)) => (IAdd x (ISub 0 J))
combine-constants int: (op (op x J) K) => (op x (op J K)) for op in IMul BitwiseAnd BitwiseOr BitwiseXor UMin UMax SMin SMax -- {0} repeats an associative operation, so its constant and the earlier one can be combined.
gather-constants int: (op (op:once x J) (op:once y K)) => (op (op x y) (op J K)) for op in IAdd IMul BitwiseAnd BitwiseOr BitwiseXor -- Both operands of {0} are the same associative operation with a constant, so the two can be combined.

# Sums and products of floats
float-add-zero float [NSZ]: (FAdd|FSub x +-0) => x -- {0} adds or subtracts zero, which changes at most the sign of a zero.
float-add-zero float [NSZ]: (FSub +-0 x) => (FNegate x)
float-times-one float: (FMul|FDiv|VectorTimesScalar|MatrixTimesScalar x 1) => x -- {0} scales by one.
float-times-minus-one float: (FMul|FDiv|VectorTimesScalar x -1) => (FNegate x) -- {0} scales by minus one, which only changes the sign.
float-times-zero float [NotNaN NotInf NSZ]: (FMul|Dot|OuterProduct|VectorTimesScalar|MatrixTimesScalar|VectorTimesMatrix|MatrixTimesVector|MatrixTimesMatrix x +-0) => 0 if (variable x) -- {0} multiplies by zero or divides zero, which gives zero for all finite operands.
float-times-zero float [NotNaN NotInf NSZ]: (FDiv|OuterProduct|VectorTimesScalar|MatrixTimesScalar|VectorTimesMatrix|MatrixTimesVector|MatrixTimesMatrix +-0 x) => 0 if (variable x)
float-double-negation float: (FNegate (FNegate x)) => x -- {0} negates a negation.
divide-by-power-of-two float: (FDiv x K) => (FMul x (FDiv 1 K)) if (power-of-two K) (normal K) (normal (FDiv 1 K)) -- {0} divides by a power of two, and multiplying by its reciprocal gives the same.
# Those who use doubles expect correct rounding.
divide-by-constant f16,f32 [AllowRecip]: (FDiv x K) => (FMul x (FDiv 1 K)) if (normal K) (normal (FDiv 1 K)) -- {0} divides by a constant, and multiplying by its reciprocal is cheaper.
# Adding and subtracting a constant is a way to round, so float-combine-offsets judges those by their size.
float-terms-cancel float [AllowReassoc NotNaN NotInf NSZ]: (FAdd (FSub x y) y) => x if (variable y) -- {0} adds and subtracts the same value.
float-terms-cancel float [AllowReassoc NotNaN NotInf NSZ]: (FSub (FAdd x y) x) => y if (variable x)
float-terms-cancel float [AllowReassoc NotNaN NotInf NSZ]: (FSub x (FAdd x y)) => (FNegate y) if (variable x)
float-terms-cancel float [AllowReassoc NotNaN NotInf NSZ]: (FSub x (FSub x y)) => y if (variable x)
float-terms-cancel float [AllowReassoc NotNaN NotInf NSZ]: (FSub (FSub x y) x) => (FNegate y) if (variable x)
float-negated-term float: (FAdd x (FNegate y)) => (FSub x y) -- {0} can take the sign of its negated operand into its own operation.
float-negated-term float: (FSub x (FNegate y)) => (FAdd x y)
float-negated-difference float [NSZ]: (FNegate (FSub:once x y)) => (FSub y x) -- {0} negates a difference, which is the difference the other way round.
float-negated-factor float: (op (FNegate x) (FNegate y)) => (op x y) for op in FMul FDiv VectorTimesScalar -- The sign of a negated operand of {0} cancels against the other, or goes into a constant.
float-negated-factor float: (op (FNegate x) K) => (op x (FNegate K)) for op in FMul FDiv VectorTimesScalar
float-negated-factor float: (op K (FNegate x)) => (op (FNegate K) x) for op in FDiv VectorTimesScalar
float-negated-product float: (FNegate (op:once x K)) => (op x (FNegate K)) for op in FMul FDiv VectorTimesScalar -- {0} negates a product with a constant, so the constant can take the sign.
float-negated-product float: (FNegate (op:once K x)) => (op (FNegate K) x) for op in FDiv VectorTimesScalar
float-common-factor float [AllowTransform NSZ]: (op (FMul:once x y) (FMul:once x z)) => (FMul x (op y z)) for op in FAdd FSub -- Both terms of {0} have the same factor, so one multiplication does.
float-common-factor float [AllowTransform NSZ]: (op (VectorTimesScalar:once x z) (VectorTimesScalar:once y z)) => (VectorTimesScalar (op x y) z) for op in FAdd FSub
float-combine-offsets float [AllowReassoc NSZ]: (FAdd (FAdd x J) K) => (FAdd x (FAdd J K)) if (variable x) (sound-sum J K) -- {0} and its operand each add a constant or change the sign, which one operation can do.
float-combine-offsets float [AllowReassoc NSZ]: (FAdd (FSub x J) K) => (FAdd x (FSub K J)) if (variable x) (sound-sum J (FNegate K))
float-combine-offsets float [AllowReassoc NSZ]: (FAdd (FSub J x) K) => (FSub (FAdd J K) x) if (variable x) (sound-sum J K)
float-combine-offsets float [AllowReassoc NSZ]: (FSub (FAdd x J) K) => (FAdd x (FSub J K)) if (variable x) (sound-sum J (FNegate K))
float-combine-offsets float [AllowReassoc NSZ]: (FSub (FSub x J) K) => (FAdd x (FSub (FNegate J) K)) if (variable x) (sound-sum J K)
float-combine-offsets float [AllowReassoc NSZ]: (FSub (FSub J x) K) => (FSub (FSub J K) x) if (variable x) (sound-sum J (FNegate K))
float-combine-offsets float [AllowReassoc NSZ]: (FSub K (FAdd x J)) => (FSub (FSub K J) x) if (variable x) (sound-sum J (FNegate K))
float-combine-offsets float [AllowReassoc NSZ]: (FSub K (FSub x J)) => (FSub (FAdd J K) x) if (variable x) (sound-sum J K)
float-combine-offsets float [AllowReassoc NSZ]: (FSub K (FSub J x)) => (FAdd x (FSub K J)) if (variable x) (sound-sum J (FNegate K))
float-combine-offsets float [AllowReassoc NSZ]: (FSub (FNegate x) K) => (FSub (FSub 0 K) x) if (variable x) (sound-sum 0 K)
float-combine-offsets float [AllowReassoc NSZ]: (FNegate (FAdd x J)) => (FSub (FSub 0 J) x) if (variable x) (sound-sum J 0)
float-combine-offsets float [AllowReassoc NSZ]: (FNegate (FSub x J)) => (FSub (FAdd 0 J) x) if (variable x) (sound-sum J 0)
float-combine-offsets float [AllowReassoc NSZ]: (FNegate (FSub J x)) => (FAdd x (FSub 0 J)) if (variable x) (sound-sum J 0)
float-combine-factors float [AllowReassoc AllowRecip]: (FMul|VectorTimesScalar (FMul|VectorTimesScalar x J) K) => (FMul x (FMul J K)) if (variable x) (sound-product J K) -- {0} and its operand each scale by a constant, which one operation can do.
float-combine-factors float [AllowReassoc AllowRecip]: (FMul|VectorTimesScalar (FDiv x J) K) => (FMul x (FDiv K J)) if (variable x) (sound-quotient K J)
float-combine-factors float [AllowReassoc AllowRecip]: (FMul|VectorTimesScalar (FDiv J x) K) => (FDiv (FMul J K) x) if (variable x) (sound-product J K)
float-combine-factors float [AllowReassoc AllowRecip]: (FDiv (FMul|VectorTimesScalar x J) K) => (FMul x (FDiv J K)) if (variable x) (sound-quotient J K)
float-combine-factors float [AllowReassoc AllowRecip]: (FDiv (FDiv x J) K) => (FDiv x (FMul J K)) if (variable x) (sound-divisor J K)
float-combine-factors float [AllowReassoc AllowRecip]: (FDiv (FDiv J x) K) => (FDiv (FDiv J K) x) if (variable x) (sound-quotient J K)
float-combine-factors float [AllowReassoc AllowRecip]: (FDiv K (FMul|VectorTimesScalar x J)) => (FDiv (FDiv K J) x) if (variable x) (sound-quotient K J)
float-combine-factors float [AllowReassoc AllowRecip]: (FDiv K (FDiv x J)) => (FDiv (FMul J K) x) if (variable x) (sound-product J K)
float-combine-factors float [AllowReassoc AllowRecip]: (FDiv K (FDiv J x)) => (FMul x (FDiv K J)) if (variable x) (sound-quotient K J)

# Bits
redundant-mask int: (BitwiseAnd x K) => x if (within x K) -- The mask of {0} keeps all the bits that its operand can have, or none of them.
redundant-mask int: (BitwiseAnd x K) => 0 if (disjoint x K)
masked-operation int: (BitwiseAnd (BitwiseOr|BitwiseXor x y) K) => (BitwiseAnd x K) if (disjoint y K) -- The mask of {0} clears every bit that the operation before it could change.
masked-operation int: (BitwiseAnd (IAdd|ISub x y) K) => (BitwiseAnd x K) if (disjoint y (smear K))
already-below int: (UMod|UMin x K) => x if (below x K) -- The operand of {0} is always below its constant.
already-below int: (UDiv x K) => 0 if (below x K)
combine-shifts int: (op (op x J) K) => (op x (total-shift J K)) for op in ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic -- {0} shifts a value that was already shifted the same way by a constant.
combine-shifts int: (op (op x J) K) => 0 if (shifts-out J K) for op in ShiftLeftLogical ShiftRightLogical
combine-shifts int: (op (op x J) K) => (op x (last-bit K)) if (shifts-out J K) for op in ShiftRightArithmetic
shift-there-and-back int: (op (back x J) K) => (BitwiseAnd x (op -1 K)) if (same-amount J K) for op/back in ShiftLeftLogical/ShiftRightLogical ShiftRightLogical/ShiftLeftLogical -- {0} shifts a value back to where it was, which only clears the bits that fell out.
shift-as-factor int: (IMul (ShiftLeftLogical x J) K) => (IMul x (ShiftLeftLogical K J)) -- {0} and its operand scale by a constant and by a power of two, which one multiplication can do.
shift-as-factor int: (ShiftLeftLogical (IMul x K) J) => (IMul x (ShiftLeftLogical K J))

# Comparisons
compare-with-itself int: (IEqual|ULessThanEqual|UGreaterThanEqual|SLessThanEqual|SGreaterThanEqual x x) => true -- {0} compares an integer with itself.
compare-with-itself int: (INotEqual|ULessThan|UGreaterThan|SLessThan|SGreaterThan x x) => false
compare-outside-range int: (op x K) => truth if (lacks-bit x K) for op/truth in IEqual/false INotEqual/true -- {0} gives the same answer for every value that its operand can have.
compare-outside-range int: (op x y) => truth if (below x y) for op/truth in ULessThan/true UGreaterThanEqual/false
compare-outside-range int: (op x y) => truth if (below y x) for op/truth in UGreaterThan/true ULessThanEqual/false
compare-outside-range int: (op x y) => truth if (at-most x y) for op/truth in ULessThanEqual/true UGreaterThan/false
compare-outside-range int: (op x y) => truth if (at-most y x) for op/truth in UGreaterThanEqual/true ULessThan/false
compare-outside-range int: (op x y) => truth if (signed-below x y) for op/truth in SLessThan/true SGreaterThanEqual/false
compare-outside-range int: (op x y) => truth if (signed-below y x) for op/truth in SGreaterThan/true SLessThanEqual/false
compare-outside-range int: (op x y) => truth if (signed-at-most x y) for op/truth in SLessThanEqual/true SGreaterThan/false
compare-outside-range int: (op x y) => truth if (signed-at-most y x) for op/truth in SGreaterThanEqual/true SLessThan/false
compare-outside-clamp float [NotNaN]: (op (FClamp x J K) L) => (op J L) if (equal (op J L) (op K L)) for op in FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual -- {0} gives the same answer for every number that its clamped operand can be.
compare-outside-clamp float [NotNaN]: (op L (FClamp x J K)) => (op L J) if (equal (op L J) (op L K)) for op in FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual
compare-offset int: (op (IAdd:once x J) K) => (op x (ISub K J)) for op in IEqual INotEqual -- {0} tests a sum with a constant for equality with another, so the first can move across.
compare-difference int: (op (ISub|BitwiseXor:once x y) 0) => (op x y) for op in IEqual INotEqual -- {0} tests whether a difference is zero, which is whether its operands are equal.
negated-comparison int: (LogicalNot (op:once x y)) => (opposite x y) for op/opposite in IEqual/INotEqual INotEqual/IEqual -- {0} negates a comparison, which the opposite comparison does in one step.
negated-comparison int: (LogicalNot (op:once x y)) => (opposite x y) for op/opposite in ULessThan/UGreaterThanEqual UGreaterThanEqual/ULessThan UGreaterThan/ULessThanEqual ULessThanEqual/UGreaterThan
negated-comparison int: (LogicalNot (op:once x y)) => (opposite x y) for op/opposite in SLessThan/SGreaterThanEqual SGreaterThanEqual/SLessThan SGreaterThan/SLessThanEqual SLessThanEqual/SGreaterThan
negated-comparison bool: (LogicalNot (op:once x y)) => (opposite x y) for op/opposite in LogicalEqual/LogicalNotEqual LogicalNotEqual/LogicalEqual
negated-comparison float [AnyMode]: (LogicalNot (op:once x y)) => (opposite x y) for op/opposite in FOrdEqual/FUnordNotEqual FUnordNotEqual/FOrdEqual FOrdNotEqual/FUnordEqual FUnordEqual/FOrdNotEqual
negated-comparison float [AnyMode]: (LogicalNot (op:once x y)) => (opposite x y) for op/opposite in FOrdLessThan/FUnordGreaterThanEqual FUnordGreaterThanEqual/FOrdLessThan FOrdGreaterThan/FUnordLessThanEqual FUnordLessThanEqual/FOrdGreaterThan
negated-comparison float [AnyMode]: (LogicalNot (op:once x y)) => (opposite x y) for op/opposite in FOrdLessThanEqual/FUnordGreaterThan FUnordGreaterThan/FOrdLessThanEqual FOrdGreaterThanEqual/FUnordLessThan FUnordLessThan/FOrdGreaterThanEqual
compare-with-boolean bool: (LogicalEqual p false) => (LogicalNot p) -- {0} is true exactly when its operand is false.
compare-with-boolean bool: (LogicalNotEqual p true) => (LogicalNot p)
any-or-all-of-splat bool: (Any|All (Splat p)) => p -- All components of the operand of {0} are the same.

# Selects
select-equal-constants any: (Select p J K) => J if (equal J K) -- {0} chooses between two constants of the same value.
select-of-booleans bool: r=(Select p true false) => p if (same-type p r) -- {0} chooses between true and false, so it is its condition or the negation of that.
select-of-booleans bool: r=(Select p false true) => (LogicalNot p) if (same-type p r)
select-on-negation any: (Select (LogicalNot p) x y) => (Select p y x) -- {0} tests a negated condition, so it can test the condition and swap its choices.
select-in-select any: (Select p (Select p x y) z) => (Select p x z) -- A choice of {0} is a select on the same condition, whose outcome is then known.
select-in-select any: (Select p x (Select p y z)) => (Select p x z)
select-on-equality int: (Select (IEqual x y) x y) => y -- {0} chooses one of two integers only when it equals the other.
select-on-equality int: (Select (INotEqual x y) x y) => x
select-on-splat any: (Select (Splat p) x y) => (Select p x y) if (may-choose-all p) -- All components of the condition of {0} are the same, so one boolean does.

# Functions
mix-at-an-end float [NotNaN NotInf NSZ]: (FMix x y +-0) => x -- {0} blends with a weight of zero or one.
mix-at-an-end float [NotNaN NotInf NSZ]: (FMix x y 1) => y
mix-of-itself float [AllowTransform NotNaN NotInf NSZ]: (FMix x x z) => x -- {0} blends a value with itself.
mix-from-zero float [NotNaN NotInf NSZ]: (FMix +-0 y z) => (FMul y z) -- {0} blends from zero, which only scales the other value.
fma-with-constant float [NotNaN NotInf NSZ]: (Fma x +-0 z) => z -- A zero or a one among the operands of {0} makes its product or its sum needless.
fma-with-constant float [NotNaN NotInf NSZ]: (Fma x y +-0) => (FMul x y)
fma-with-constant float [NotNaN NotInf NSZ]: (Fma x 1 z) => (FAdd x z)
first-power float [AllowTransform]: (Pow x 1) => x -- {0} raises a value to the power of one.
already-whole float: (Round|RoundEven|Trunc|Floor|Ceil y=(Round|RoundEven|Trunc|Floor|Ceil|ConvertSToF|ConvertUToF x)) => y -- {0} rounds a number that is already whole.
magnitude-ignores-sign float: (FAbs y=(FAbs x)) => y -- {0} discards the sign that the operation before it set.
magnitude-ignores-sign float: (FAbs (FNegate x)) => (FAbs x)
extreme-of-itself float: (FMin|FMax|NMin|NMax x x) => x -- {0} takes the lesser or greater of a value and itself.
repeated-clamp int: (op w=(op x y z) y z) => w for op in UClamp SClamp -- {0} clamps a value that was just clamped to the same bounds.
repeated-clamp float [AnyMode]: (op w=(op x y z) y z) => w for op in FClamp NClamp
integer-clamp int: r=(min (max:once x J) K) => (clamp x J K) if (equal (min J K) J) (same-type x r) (same-type J K) for min/max/clamp in UMin/UMax/UClamp SMin/SMax/SClamp -- {0} and its operand bound a value from both sides, which is a clamp.
float-clamp float [NSZ]: (min (max:once x J) K) => (clamp x J K) if (equal (min J K) J) for min/max/clamp in FMin/FMax/FClamp NMin/NMax/NClamp -- {0} and its operand bound a value from both sides, which is a clamp.
length-of-difference float: (Length (FSub:once x y)) => (Distance x y) -- {0} measures a difference, which is how a distance is defined.
root-of-dot float: (Sqrt (Dot:once x x)) => (Length x) -- {0} takes the root of the dot product of a vector with itself, which is how a length is defined.

# Conversions
bitcast-of-bitcast any: r=(Bitcast (Bitcast x)) => (Bitcast x) if (modelled x) (modelled r) -- {0} casts bits that were already cast.
sign-cast-of-result int: (SignCast (op:once x y)) => (op x y) for op in IAdd ISub IMul SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic -- {0} only changes the sign in the type of a result, which the operation can give directly.
sign-cast-of-result int: (SignCast (op:once x)) => (op x) for op in SNegate Not
sign-cast-of-operand int: (op (SignCast x)) => (op x) for op in SNegate Not ConvertSToF ConvertUToF SConvert UConvert -- {0} takes integers of either sign, so its operand needs no cast.
sign-cast-of-operand int: (op (SignCast x) (SignCast y)) => (op x y) for op in IAdd ISub IMul SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual
sign-cast-of-operand int: (op (SignCast x) y) => (op x y) for op in IAdd ISub IMul SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual
sign-cast-of-operand int: (op x (SignCast y)) => (op x y) for op in IAdd ISub IMul SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual
combine-resizes int: (UConvert|SConvert y=(UConvert|SConvert x)) => x if (narrower x y) -- {0} changes the width of an integer whose width was just changed.
combine-resizes int: r=(op y=(UConvert|SConvert x)) => (op x) if (narrower r x) (narrower r y) for op in UConvert SConvert
combine-resizes int: r=(SConvert y=(SConvert x)) => (SConvert x) if (narrower x y) (narrower x r)
combine-resizes int: r=(UConvert y=(SConvert x)) => (SConvert x) if (narrower x r) (narrower r y)
combine-resizes int: r=(UConvert|SConvert y=(UConvert x)) => (UConvert x) if (narrower x y) (narrower x r) (unsigned r)
convert-after-widening float: (FConvert y=(FConvert x)) => x if (narrower x y) -- {0} converts a float that was only widened, which lost nothing.
convert-after-widening float: r=(FConvert y=(FConvert x)) => (FConvert x) if (narrower x y) (other-width x r)
truncate-before-conversion float: (op (Trunc x)) => (op x) for op in ConvertFToS ConvertFToU -- {0} rounds toward zero by itself.

# Vectors and matrices
times-identity-matrix float [NotNaN NotInf NSZ]: (VectorTimesMatrix|MatrixTimesMatrix x K) => x if (identity K) -- {0} multiplies by the identity matrix.
times-identity-matrix float [NotNaN NotInf NSZ]: (MatrixTimesVector|MatrixTimesMatrix K x) => x if (identity K)
times-transposed-matrix float: (MatrixTimesVector (Transpose y) x) => (VectorTimesMatrix x y) -- {0} multiplies a vector by a transposed matrix, which is the product from the other side.
times-transposed-matrix float: (VectorTimesMatrix x (Transpose y)) => (MatrixTimesVector y x)
times-splat float [AnyMode]: (FMul x (Splat y)) => (VectorTimesScalar x y) -- {0} multiplies by a vector of one repeated scalar, so it can multiply by the scalar.
`);

export const LINES: readonly string[] = [...MOVES, ...LAWS];
