// What each decoration, memory operand, image operand and execution mode of the grammar asks of a pass.
import { Decoration as D, ExecutionMode as E, ImageOperands as I, MemoryAccess } from '../spirv/generated/enums';
import { Obligation as O } from './obligation';

export class Vocabulary {
  private readonly entries = new Map<number, O>();

  constructor(rows: readonly (readonly [O, readonly number[]])[]) {
    for (const [obligations, words] of rows) for (const word of words) this.entries.set(word, obligations);
  }

  has(word: number): boolean {
    return this.entries.has(word);
  }

  /** A word without an entry may mean anything. */
  of(word: number): O {
    return this.entries.get(word) ?? O.Opaque;
  }

  ofMask(mask: number): O {
    let found = O.None;
    for (let rest = mask; rest; rest &= rest - 1) found |= this.of((rest & -rest) >>> 0);
    return found;
  }
}

// prettier-ignore
export const DECORATIONS = new Vocabulary([
  [O.Volatile, [D.Volatile, D.SideEffectsINTEL]],
  [O.Coherent, [D.Coherent]],
  [O.Aliased, [D.Aliased]],
  [O.Restrict, [D.Restrict]],
  [O.NonWritable, [D.NonWritable]],
  [O.OperandClaim, [D.NoSignedWrap, D.NoUnsignedWrap, D.AliasScopeINTEL, D.NoAliasINTEL]],
  [O.ValueClaim, [D.Alignment, D.AlignmentId, D.MaxByteOffset, D.MaxByteOffsetId]],
  [O.ValueClaim | O.Convergent, [D.Uniform, D.UniformId]],
  [O.Relaxed, [D.RelaxedPrecision]],
  [O.NonUniform, [D.NonUniform]],
  [O.Precise, [D.NoContraction]],
  [O.FastMath, [D.FPFastMathMode]],
  [O.AltersResult, [D.SaturatedConversion, D.SaturatedToLargestFloat8NormalConversionEXT, D.FPMaxErrorDecorationINTEL]],
  [O.AltersResult | O.FeedsOnlyStores, [D.FPRoundingMode]],
  [O.Invariant, [D.Invariant]],
  [O.ActsUnused, [D.Sample, D.PassthroughNV, D.XfbBuffer, D.XfbStride]],
  // The layout of a type.
  [O.Declares, [
    D.Block, D.BufferBlock, D.RowMajor, D.ColMajor, D.ArrayStride, D.ArrayStrideIdEXT, D.MatrixStride, D.GLSLShared,
    D.GLSLPacked, D.CPacked, D.Offset, D.OffsetIdEXT, D.UTFEncodedKHR, D.SingleElementVectorINTEL,
  ]],
  // How the pipeline or a linker finds and fills a declaration.
  [O.Declares, [
    D.SpecId, D.BuiltIn, D.NoPerspective, D.Flat, D.Patch, D.Centroid, D.Stream, D.Location, D.Component, D.Index,
    D.Binding, D.DescriptorSet, D.InputAttachmentIndex, D.LinkageAttributes, D.FuncParamAttr, D.WeightTextureQCOM,
    D.BlockMatchTextureQCOM, D.BlockMatchSamplerQCOM, D.ExplicitInterpAMD, D.NodeSharesPayloadLimitsWithAMDX,
    D.NodeMaxPayloadsAMDX, D.TrackFinishWritingAMDX, D.PayloadNodeNameAMDX, D.PayloadNodeBaseIndexAMDX,
    D.PayloadNodeSparseArrayAMDX, D.PayloadNodeArraySizeAMDX, D.PayloadDispatchIndirectAMDX, D.OverrideCoverageNV,
    D.ViewportRelativeNV, D.SecondaryViewportRelativeNV, D.PerPrimitiveEXT, D.PerViewNV, D.PerTaskNV, D.PerVertexKHR,
    D.MemberOffsetNV, D.HitObjectShaderRecordBufferNV, D.HitObjectShaderRecordBufferEXT, D.BankNV, D.BindlessSamplerNV,
    D.BindlessImageNV, D.BoundSamplerNV, D.BoundImageNV,
  ]],
  // Promises that no pass relies on, hints, and notes for reflection.
  [O.Declares, [
    D.Constant, D.NonReadable, D.RestrictPointer, D.AliasedPointer, D.CounterBuffer, D.UserSemantic, D.UserTypeGOOGLE,
    D.CacheControlLoadINTEL, D.CacheControlStoreINTEL,
  ]],
  [O.AltersResult, [D.CooperativeMatrixTransposeEXT]],
  // Calling conventions, modes of single functions, and code that exists in some variants only.
  [O.Opaque, [
    D.SIMTCallINTEL, D.ReferencedIndirectlyINTEL, D.ClobberINTEL, D.VectorComputeVariableINTEL, D.FuncParamIOKindINTEL,
    D.VectorComputeFunctionINTEL, D.StackCallINTEL, D.GlobalVariableOffsetINTEL, D.FunctionRoundingModeINTEL,
    D.FunctionDenormModeINTEL, D.FunctionFloatingPointModeINTEL, D.VectorComputeCallableFunctionINTEL,
    D.MediaBlockIOINTEL, D.HostAccessINTEL, D.ConditionalINTEL, D.IntrinsicSAMSUNG,
  ]],
  // These shape the circuit that an FPGA makes of a function or a memory.
  [O.Opaque, [
    D.RegisterALTERA, D.MemoryALTERA, D.NumbanksALTERA, D.BankwidthALTERA, D.MaxPrivateCopiesALTERA, D.SinglepumpALTERA,
    D.DoublepumpALTERA, D.MaxReplicatesALTERA, D.SimpleDualPortALTERA, D.MergeALTERA, D.BankBitsALTERA,
    D.ForcePow2DepthALTERA, D.StridesizeALTERA, D.WordsizeALTERA, D.TrueDualPortALTERA, D.BurstCoalesceALTERA,
    D.CacheSizeALTERA, D.DontStaticallyCoalesceALTERA, D.PrefetchALTERA, D.StallEnableALTERA,
    D.FuseLoopsInFunctionALTERA, D.MathOpDSPModeALTERA, D.InitiationIntervalALTERA, D.MaxConcurrencyALTERA,
    D.PipelineEnableALTERA, D.BufferLocationALTERA, D.IOPipeStorageALTERA, D.StallFreeALTERA,
    D.LatencyControlLabelALTERA, D.LatencyControlConstraintALTERA, D.ConduitKernelArgumentALTERA,
    D.RegisterMapKernelArgumentALTERA, D.MMHostInterfaceAddressWidthALTERA, D.MMHostInterfaceDataWidthALTERA,
    D.MMHostInterfaceLatencyALTERA, D.MMHostInterfaceReadWriteModeALTERA, D.MMHostInterfaceMaxBurstALTERA,
    D.MMHostInterfaceWaitRequestALTERA, D.StableKernelArgumentALTERA, D.InitModeALTERA, D.ImplementInRegisterMapALTERA,
  ]],
]);

// prettier-ignore
export const MEMORY_OPERANDS = new Vocabulary([
  [O.None, [MemoryAccess.Nontemporal]],
  [O.AddressClaim, [MemoryAccess.Aligned]],
  [O.Volatile, [MemoryAccess.Volatile]],
  [O.Publishes, [MemoryAccess.MakePointerAvailable, MemoryAccess.MakePointerVisible]],
  [O.Coherent, [MemoryAccess.NonPrivatePointer]],
  [O.OperandClaim, [MemoryAccess.AliasScopeINTELMask, MemoryAccess.NoAliasINTELMask]],
]);

// prettier-ignore
export const IMAGE_OPERANDS = new Vocabulary([
  // These choose the texels and how to read them. They are operands like any other.
  [O.None, [
    I.Bias, I.Lod, I.Grad, I.ConstOffset, I.Offset, I.ConstOffsets, I.Offsets, I.Sample, I.MinLod, I.SignExtend,
    I.ZeroExtend, I.Nontemporal,
  ]],
  [O.Volatile, [I.VolatileTexel]],
  [O.Publishes, [I.MakeTexelAvailable, I.MakeTexelVisible]],
  [O.Coherent, [I.NonPrivateTexel]],
]);

// prettier-ignore
export const EXECUTION_MODES = new Vocabulary([
  [O.FixesFloats, [E.DenormPreserve, E.RoundingModeRTE, E.FloatingPointModeIEEEINTEL]],
  [O.FixesFloats | O.FlushesDenormals, [E.DenormFlushToZero]],
  [O.FixesFloats | O.DirectsRounding, [
    E.RoundingModeRTZ, E.RoundingModeRTPINTEL, E.RoundingModeRTNINTEL, E.FloatingPointModeALTINTEL,
  ]],
  [O.FixesFloats | O.KeepsSpecialValues, [E.SignedZeroInfNanPreserve]],
  [O.FastMath, [E.FPFastMathDefault]],
  // Passes take an undefined value for any other, and poison is worse than any.
  [O.Opaque, [E.ArithmeticPoisonKHR]],
  // No pass contracts operations, or changes which invocations run a convergent one, whatever the mode.
  [O.None, [
    E.ContractionOff, E.SubgroupUniformControlFlowKHR, E.MaximallyReconvergesKHR, E.QuadDerivativesKHR,
    E.RequireFullQuadsKHR, E.DerivativeGroupQuadsKHR, E.DerivativeGroupLinearKHR,
  ]],
  // These order attachment reads and critical sections, which no pass moves or reuses.
  [O.None, [
    E.NonCoherentColorAttachmentReadEXT, E.NonCoherentDepthAttachmentReadEXT, E.NonCoherentStencilAttachmentReadEXT,
    E.NonCoherentTileAttachmentReadQCOM, E.PixelInterlockOrderedEXT, E.PixelInterlockUnorderedEXT,
    E.SampleInterlockOrderedEXT, E.SampleInterlockUnorderedEXT, E.ShadingRateInterlockOrderedEXT,
    E.ShadingRateInterlockUnorderedEXT,
  ]],
  // These set up the launch and the fixed stages around the shader. Every pass keeps them, and their operands.
  [O.None, [
    E.Invocations, E.SpacingEqual, E.SpacingFractionalEven, E.SpacingFractionalOdd, E.VertexOrderCw, E.VertexOrderCcw,
    E.PixelCenterInteger, E.OriginUpperLeft, E.OriginLowerLeft, E.EarlyFragmentTests, E.PointMode, E.Xfb,
    E.DepthReplacing, E.DepthGreater, E.DepthLess, E.DepthUnchanged, E.LocalSize, E.LocalSizeHint, E.InputPoints,
    E.InputLines, E.InputLinesAdjacency, E.Triangles, E.InputTrianglesAdjacency, E.Quads, E.Isolines, E.OutputVertices,
    E.OutputPoints, E.OutputLineStrip, E.OutputTriangleStrip, E.VecTypeHint, E.Initializer, E.Finalizer, E.SubgroupSize,
    E.SubgroupsPerWorkgroup, E.SubgroupsPerWorkgroupId, E.LocalSizeId, E.LocalSizeHintId, E.PostDepthCoverage,
    E.TileShadingRateQCOM, E.SubgroupSizeHalfQCOM, E.SubgroupSizeFullQCOM, E.EarlyAndLateFragmentTestsAMD,
    E.StencilRefReplacingEXT, E.CoalescingAMDX, E.IsApiEntryAMDX, E.MaxNodeRecursionAMDX, E.StaticNumWorkgroupsAMDX,
    E.ShaderIndexAMDX, E.MaxNumWorkgroupsAMDX, E.StencilRefUnchangedFrontAMD, E.StencilRefGreaterFrontAMD,
    E.StencilRefLessFrontAMD, E.StencilRefUnchangedBackAMD, E.StencilRefGreaterBackAMD, E.StencilRefLessBackAMD,
    E.SharesInputWithAMDX, E.OutputLinesEXT, E.OutputPrimitivesEXT, E.OutputTrianglesEXT, E.Shader64BitIndexingEXT,
    E.SharedLocalMemorySizeINTEL, E.MaxWorkgroupSizeINTEL, E.MaxWorkDimINTEL, E.NoGlobalOffsetINTEL,
    E.NumSIMDWorkitemsINTEL, E.SchedulerTargetFmaxMhzINTEL, E.OpacityMicromapIdKHR, E.StreamingInterfaceINTEL,
    E.RegisterMapInterfaceINTEL, E.NamedBarrierCountINTEL, E.MaximumRegistersINTEL, E.MaximumRegistersIdINTEL,
    E.NamedMaximumRegistersINTEL,
  ]],
]);
