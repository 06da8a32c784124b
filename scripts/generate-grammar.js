#!/usr/bin/env node
// Turns the Khronos JSON grammars into the tables under src/core/spirv/generated.
// Usage: node scripts/generate-grammar.js SPIRV_HEADERS/include/spirv
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [headers] = process.argv.slice(2);
if (!headers) {
  console.error('usage: generate-grammar.js SPIRV_HEADERS/include/spirv');
  process.exit(2);
}

/** Import name (a trailing * stands for a version number) and grammar file of each extended set that spirv-as knows. */
const EXTENDED_SETS = {
  'GLSL.std.450': 'glsl.std.450',
  'OpenCL.std': 'opencl.std.100',
  DebugInfo: 'debuginfo',
  'OpenCL.DebugInfo.100': 'opencl.debuginfo.100',
  'NonSemantic.Shader.DebugInfo.*': 'nonsemantic.shader.debuginfo',
  'NonSemantic.DebugPrintf': 'nonsemantic.debugprintf',
  'NonSemantic.ClspvReflection.*': 'nonsemantic.clspvreflection',
  'NonSemantic.VkspReflection.*': 'nonsemantic.vkspreflection',
  SPV_AMD_gcn_shader: 'spv-amd-gcn-shader',
  SPV_AMD_shader_ballot: 'spv-amd-shader-ballot',
  SPV_AMD_shader_explicit_vertex_parameter: 'spv-amd-shader-explicit-vertex-parameter',
  SPV_AMD_shader_trinary_minmax: 'spv-amd-shader-trinary-minmax',
  'TOSA.001000.1': 'tosa.001000.1',
  'Arm.MotionEngine.100': 'arm.motion-engine.100',
};

const NAMED_ENUMS = [
  'AddressingModel', 'BuiltIn', 'Capability', 'Decoration', 'ExecutionMode', 'ExecutionModel', 'FPFastMathMode',
  'FPRoundingMode', 'FunctionControl', 'GroupOperation', 'ImageOperands', 'LinkageType', 'LoopControl', 'MemoryAccess',
  'MemoryModel', 'MemorySemantics', 'Scope', 'SelectionControl', 'SourceLanguage', 'StorageClass',
]; // prettier-ignore

const readGrammar = (name) => JSON.parse(readFileSync(join(headers, 'unified1', `${name}.grammar.json`), 'utf8'));
const core = readGrammar('spirv.core');
const sets = Object.entries(EXTENDED_SETS).map(([name, file]) => ({ name, grammar: readGrammar(`extinst.${file}`) }));

// The grammar gives these instructions a type and a result that they do not have.
for (const { opname, operands } of core.instructions) {
  if (opname.includes('PipeBlocking')) for (const operand of operands) operand.kind = 'IdRef';
  if (opname === 'OpCompositeConstructContinuedINTEL') operands.splice(0, 2);
}

// What SPIRV-Tools 2026.4 knows beyond SPIRV-Headers 1.4.350, in the grammar's own format.
const additions = JSON.parse(readFileSync(new URL('grammar-additions.json', import.meta.url), 'utf8'));
for (const [name, instructions] of Object.entries(additions.sets)) sets.push({ name, grammar: { instructions } });
for (const [kind, added] of Object.entries(additions.core)) {
  const entries = kind === 'Op' ? core.instructions : core.operand_kinds.find((k) => k.kind === kind).enumerants;
  for (const entry of added) amend(entries, entry);
}

/** A renamed entry keeps its old name as an alias, and in the enums. */
function amend(entries, entry) {
  const numberOf = ({ opcode, value }) => opcode ?? Number(value);
  const old = entries.find((candidate) => numberOf(candidate) === numberOf(entry));
  if (old) {
    const { opname, enumerant, ...changes } = entry;
    Object.assign(old, changes);
    if ((opname ?? enumerant) !== (old.opname ?? old.enumerant)) old.newName = opname ?? enumerant;
  } else {
    entries.push(entry);
    entries.sort((a, b) => numberOf(a) - numberOf(b));
  }
}

// Extended sets reuse kind names with different enumerants, so each keeps its own copies.
const kinds = [
  ...core.operand_kinds.map((kind) => ({ ...kind, owner: core })),
  ...sets.flatMap(({ grammar }) => (grammar.operand_kinds ?? []).map((kind) => ({ ...kind, owner: grammar }))),
];
const kindNamed = (name) => kinds.find((kind) => kind.kind === name);

function kindIndex(name, owner) {
  const own = kinds.findIndex((kind) => kind.kind === name && kind.owner === owner);
  return own >= 0 ? own : kinds.indexOf(kindNamed(name));
}

const capabilityValues = new Map(
  kindNamed('Capability').enumerants.flatMap(({ enumerant, aliases = [], value }) =>
    [enumerant, ...aliases].map((name) => [name, value]),
  ),
);

function versionWord(version) {
  if (version === 'None') return 0;
  const [major, minor] = version.split('.').map(Number);
  return (major << 16) | (minor << 8);
}

function entryRow(entry, owner) {
  const operands = (entry.operands ?? entry.parameters ?? []).map(
    ({ kind, quantifier }) => kindIndex(kind, owner) * 4 + [undefined, '?', '*'].indexOf(quantifier),
  );
  const name = entry.opname ?? entry.enumerant;
  const details = {
    category: entry.class,
    aliases: entry.newName ? [name, ...(entry.aliases ?? [])] : entry.aliases,
    minVersion: entry.version && entry.version !== '1.0' ? versionWord(entry.version) : undefined,
    lastVersion: entry.lastVersion && versionWord(entry.lastVersion),
    capabilities: entry.capabilities?.map((name) => capabilityValues.get(name)).filter((value) => value !== undefined),
    extensions: entry.extensions,
  };
  const row = [entry.newName ?? name, entry.opcode ?? Number(entry.value), operands];
  return Object.values(details).some((detail) => detail !== undefined) ? [...row, details] : row;
}

/** Rows stay JSON text, so that a run pays only for the tables that it reads. */
const lazyRows = (entries, owner) =>
  `\`[\n${entries.map((entry) => JSON.stringify(entryRow(entry, owner))).join(',\n')}]\``;

const kindRow = ({ kind, category, bases = [], enumerants = [], owner }) =>
  `['${kind}', '${category}', [${bases.map((base) => kindIndex(base, owner))}], ${lazyRows(enumerants, owner)}]`;

const vendors = [...readFileSync(join(headers, 'spir-v.xml'), 'utf8').matchAll(/<id value="(\d+)"\s+vendor="([^"]*)"(?:\s+tool="([^"]*)")?/g)]; // prettier-ignore

function enumeration(name, members) {
  const lines = members.map(([member, value]) => `  ${/^\d/.test(member) ? `'${member}'` : member} = ${value},\n`);
  return `export enum ${name} {\n${lines.join('')}}\n`;
}

const opcodesOf = ({ instructions }, prefix) => instructions.map(({ opname, opcode }) => [opname.replace(prefix, ''), opcode]); // prettier-ignore
const setNamed = (name) => sets.find((set) => set.name === name).grammar;

const NOTICE = `// Generated by scripts/generate-grammar.js from the SPIR-V ${core.major_version}.${core.minor_version} revision ${core.revision} grammars
// and scripts/grammar-additions.json. Do not edit.
//
${readFileSync(new URL('khronos-licence.txt', import.meta.url), 'utf8').trimEnd().replace(/^/gm, '// ').replace(/ +$/gm, '')}
`; // prettier-ignore

const write = (file, parts) =>
  writeFileSync(new URL(`../src/core/spirv/generated/${file}`, import.meta.url), [NOTICE, ...parts].join('\n'));

write('enums.ts', [
  enumeration('Op', opcodesOf(core, /^Op/)),
  enumeration('Kind', core.operand_kinds.map(({ kind }, index) => [kind, index])),
  ...NAMED_ENUMS.map((name) => enumeration(name, kindNamed(name).enumerants.map(({ enumerant, value }) => [enumerant, value]))),
  enumeration('Glsl', opcodesOf(setNamed('GLSL.std.450'), '')),
  enumeration('DebugOp', opcodesOf(setNamed('NonSemantic.Shader.DebugInfo.*'), /^Debug/)),
]); // prettier-ignore

write('tables.ts', [
  `export const INSTRUCTION_ROWS: string = ${lazyRows(core.instructions, core)};\n`,
  `export const KIND_ROWS: readonly (readonly [name: string, category: string, bases: number[], enumerants: string])[] = [\n${kinds.map(kindRow).join(',\n')},\n];\n`,
  `export const EXTENDED_SET_ROWS: readonly (readonly [name: string, instructions: string])[] = [\n${sets.map(({ name, grammar }) => `['${name}', ${lazyRows(grammar.instructions, grammar)}]`).join(',\n')},\n];\n`,
  `export const GENERATOR_NAMES: Readonly<Record<number, string>> = {\n${vendors.map(([, id, vendor, tool]) => `  ${id}: ${JSON.stringify(tool ? `${vendor} ${tool}` : vendor)},\n`).join('')}};\n`,
]);
