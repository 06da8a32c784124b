import { Op } from '../spirv/generated/enums';
import { isDecoration, isMemberDecoration } from '../spirv/opcodes';

/** The parts of a module, in the order that the specification gives them. */
export enum Section {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Sources,
  Names,
  Processes,
  Decorations,
  /** Types, constants, global variables and global debug info. */
  Globals,
  Functions,
}

export const SECTION_COUNT = 12;

/** The first section in which an opcode may stand. */
export function sectionOf(op: Op): Section {
  switch (op) {
    case Op.Capability:
    case Op.ConditionalCapabilityINTEL:
      return Section.Capabilities;
    case Op.Extension:
    case Op.ConditionalExtensionINTEL:
      return Section.Extensions;
    case Op.ExtInstImport:
      return Section.Imports;
    case Op.MemoryModel:
    case Op.SamplerImageAddressingModeNV:
      return Section.MemoryModel;
    case Op.EntryPoint:
    case Op.ConditionalEntryPointINTEL:
      return Section.EntryPoints;
    case Op.ExecutionMode:
    case Op.ExecutionModeId:
      return Section.ExecutionModes;
    case Op.String:
    case Op.Source:
    case Op.SourceContinued:
    case Op.SourceExtension:
      return Section.Sources;
    case Op.Name:
    case Op.MemberName:
      return Section.Names;
    case Op.ModuleProcessed:
      return Section.Processes;
    case Op.DecorationGroup:
    case Op.GroupDecorate:
    case Op.GroupMemberDecorate:
      return Section.Decorations;
    case Op.Function:
    case Op.GraphEntryPointARM:
    case Op.GraphARM:
      return Section.Functions;
    default:
      return isDecoration(op) || isMemberDecoration(op) ? Section.Decorations : Section.Globals;
  }
}
