// The words that GLSL keeps for itself.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

const KEYWORDS = words(`
  active asm attribute break buffer case cast centroid class coherent common const continue default demote
  devicecoherent discard do else enum extern external false filter fixed flat for goto half highp if in inline inout
  input interface invariant layout long lowp mediump namespace noinline nonprivate nontemporal noperspective out output
  partition patch precise precision public queuefamilycoherent readonly resource restrict return sample
  shadercallcoherent shared short sizeof smooth static struct subgroupcoherent subroutine superp switch template
  terminateInvocation this true typedef uniform union unsigned using varying volatile while workgroupcoherent writeonly
  packed`);

const TYPE = new RegExp(
  '^(void|bool|u?int|float|double|atomic_uint|(b?float(e\\dm\\d)?|u?int)\\d*_t|([biudhf]|([iuf]|bf|fe\\dm)\\d+)?vec[234]|' +
    '(d|f\\d+)?mat[234](x[234])?|sampler(Shadow)?|[iuf]?coop(mat|vec)|tensor(Layout|View)NV|' +
    '([iu](64)?|f16)?((sampler|texture|image)([123]D|Cube|Buffer|External)(Rect|MS|Array|Shadow)*|subpassInput(MS)?))$',
);

const FUNCTIONS = words(`
  abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh barrier bitCount
  bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp controlBarrier cos cosh cross degrees determinant distance
  dot EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive equal exp exp2 faceforward findLSB findMSB floor fma
  fract frexp greaterThan greaterThanEqual groupMemoryBarrier imulExtended inverse inversesqrt isinf isnan ldexp length
  lessThan lessThanEqual log log2 main matrixCompMult max min mix mod modf normalize not notEqual outerProduct pow
  radians reflect refract round roundEven sign sin sinh smoothstep sqrt step subpassLoad tan tanh transpose trunc
  uaddCarry umulExtended usubBorrow ftransform VULKAN`);

const FUNCTION_FAMILIES = new RegExp(
  '^((dFd[xy]|fwidth)(Fine|Coarse)?|noise[1-4]|interpolateAt\\w+|memoryBarrier\\w*|\\w+BitsTo(Int|Uint|Float|Double|Half)\\d*|' +
    '(un)?pack(\\d+|[A-Z][a-z]+\\dx\\d+)|texelFetch(Offset)?|shadow[12]D\\w*|' +
    'texture([123]D|Cube|Rect|Proj|Lod|Grad|Gather|Offsets?|Size|Samples|Query(Lod|Levels))*|image(Size|Samples|Load|Store)|' +
    '(imageA|a)tomic(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Load|Store|Counter\\w*)|' +
    'subgroup(Barrier|Memory|Elect|All|Any|Broadcast|Ballot|Inverse|Shuffle|Add|Mul|Min|Max|And|Or|Xor|Inclusive|Exclusive|Clustered|Quad|Rotate)\\w*|' +
    '\\w*[a-z0-9](EXT|KHR|ARB|NV|AMD|ARM|QCOM|INTEL|OES))$',
);

export function isKeyword(word: string): boolean {
  return KEYWORDS.has(word);
}

export function isTypeName(word: string): boolean {
  return TYPE.test(word);
}

/** Whether a variable, a type or a function of this name would clash with the language, or hide a part of it. */
export function isReserved(word: string): boolean {
  return KEYWORDS.has(word) || FUNCTIONS.has(word) || TYPE.test(word) || FUNCTION_FAMILIES.test(word);
}
