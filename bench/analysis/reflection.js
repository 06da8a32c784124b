// The interface beside that of `spirv-cross --reflect`, for each module's first entry point.
import { spawnSync } from 'node:child_process';
import { analyze, assemble } from 'spirscope';
import { printTable, tool } from '../harness.js';
import { corpus } from './shared.js';

const KINDS = {
  ubos: ['uniform-buffer'],
  ssbos: ['storage-buffer'],
  textures: ['combined-image-sampler', 'uniform-texel-buffer'],
  separate_images: ['sampled-image', 'uniform-texel-buffer'],
  images: ['storage-image', 'storage-texel-buffer'],
  separate_samplers: ['sampler'],
  subpass_inputs: ['input-attachment'],
  acceleration_structures: ['acceleration-structure'],
  counters: ['atomic-counter'],
  tensors: ['tensor'],
};

const differences = new Map();
let [compared, agreeing, facts] = [0, 0, 0];
for (const { name, bytes } of corpus()) {
  const binary = name.endsWith('.spvasm') ? assemble(bytes.toString()) : bytes;
  const { status, stdout } = spawnSync(tool('spirv-cross'), ['-', '--reflect'], { input: binary, maxBuffer: Infinity });
  const kinds = new Set();
  if (status === 0) compare(analyze(binary).entryPoints[0].interface, JSON.parse(stdout), kinds);
  compared += Number(status === 0);
  agreeing += Number(status === 0 && kinds.size === 0);
  for (const kind of status === 0 ? kinds : ['spirv-cross fails'])
    differences.set(kind, [...(differences.get(kind) ?? []), name]);
}
console.log(`${agreeing} of ${compared} modules agree in everything, over ${facts} facts.\n`);
printTable(
  [...differences].map(([kind, names]) => ({
    Difference: kind,
    Modules: names.length,
    Examples: names.slice(0, 3).join(' '),
  })),
);

function compare(ours, theirs, kinds) {
  const same = (kind, a, b) => {
    facts++;
    if (JSON.stringify(a) !== JSON.stringify(b)) kinds.add(kind);
  };
  const plain = (type) => type.replace(/\[.*/, '');
  const members = (own, type) =>
    (theirs.types?.[type]?.members ?? []).forEach((member, i) => {
      same('member offset', own[i].offset, member.offset);
      if (!member.physical_pointer)
        same(
          'member strides',
          [own[i].arrayStride, own[i].matrixStride, !!own[i].isRowMajor],
          [member.array_stride, member.matrix_stride, !!member.row_major],
        );
      if (own[i].members) members(own[i].members, member.type);
      else if (!own[i].type.includes('*')) same('member type', plain(own[i].type), member.type);
    });

  for (const side of ['inputs', 'outputs']) {
    const left = ours[side].filter(({ builtIn }) => !builtIn);
    for (const variable of theirs[side] ?? []) {
      const isBlock = variable.type.startsWith('_');
      const index = left.findIndex(({ location, type }) =>
        isBlock
          ? (variable.location ?? location) === location
          : location === variable.location && plain(type) === variable.type,
      );
      same(`${side}: only theirs`, index >= 0, true);
      if (index >= 0) left.splice(index, 1);
    }
    same(`${side}: only ours`, left.length, 0);
  }

  const left = [...ours.descriptors];
  for (const [list, allowed] of Object.entries(KINDS)) {
    for (const resource of theirs[list] ?? []) {
      const matches = (own) =>
        allowed.includes(own.kind) && (own.set ?? 0) === (resource.set ?? 0) && own.binding === resource.binding;
      const own = left.find((other) => matches(other) && other.layout?.name === resource.name) ?? left.find(matches);
      same('descriptors: only theirs', !!own, true);
      if (!own) continue;
      left.splice(left.indexOf(own), 1);
      if (!resource.array_size_is_literal?.includes(false))
        same(
          'descriptor count',
          own.count,
          (resource.array ?? []).reduce((a, b) => a * b, 1),
        );
      if (list === 'ssbos')
        same(
          'declared access',
          [/read/.test(own.declaredAccess), /write/.test(own.declaredAccess)],
          [!resource.writeonly, !resource.readonly],
        );
      if (!own.layout) continue;
      members(own.layout.members, resource.type);
      const runtime = own.layout.members.at(-1);
      if (runtime) same('block size', own.layout.size, resource.block_size);
    }
  }
  for (const { isUsed } of left) same(`descriptors: only ours, ${isUsed ? 'used' : 'unused'}`, 1, 0);

  const used = ours.pushConstants.filter(({ isUsed }) => isUsed);
  const pushed = ours.pushConstants.length === (theirs.push_constants ?? []).length ? ours.pushConstants : used;
  same('push constants', ours.pushConstants.length, (theirs.push_constants ?? []).length);
  if (pushed.length === 1 && theirs.push_constants?.length === 1)
    members(pushed[0].layout.members, theirs.push_constants[0].type);
  const byId = (a, b) => a[0] - b[0];
  const rounded = (value) => Number(Number(value === 'true' || (value !== 'false' && value)).toPrecision(5));
  same(
    'specialization constants',
    ours.specConstants.map(({ specId, type, defaultValue }) => [specId, type, rounded(defaultValue)]).sort(byId),
    (theirs.specialization_constants ?? [])
      .map(({ id, type, default_value }) => [id, type, rounded(default_value)])
      .sort(byId),
  );
  const size = theirs.entryPoints.find((entry) => entry.workgroup_size)?.workgroup_size;
  if (size && theirs.entryPoints.length === 1)
    same(
      'workgroup size',
      ours.workgroup?.size.map((count, i) => ours.workgroup.specIds[i] ?? count),
      size,
    );
}
