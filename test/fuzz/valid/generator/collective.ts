// What involves other invocations or images. `isUniform` says that all invocations are here together.
import type { Interface } from './interface';
import { array, BOOL, composite, FLOAT, INT, laidOut, UINT, vector, type Type } from './types';
import type { Values } from './values';
import type { Value, Writer } from './writer';

const [DEVICE, WORKGROUP, SUBGROUP] = [1, 2, 3];
const ACQUIRE_RELEASE_WORKGROUP = 0x108;
/** Each has a counter of its own, so that their order is of no account. */
const ATOMICS = ['AtomicIAdd', 'AtomicUMax', 'AtomicXor', 'AtomicOr'];
const [VEC2, VEC4] = [vector(FLOAT, 2), vector(FLOAT, 4)];

export class Collective {
  constructor(
    private readonly w: Writer,
    private readonly io: Interface,
    private readonly values: Values,
  ) {}

  operation(isUniform: boolean): Value | undefined {
    const { w } = this;
    const isCompute = !w.isFragment;
    return w.oneOf<Value | undefined>(
      () => this.count(),
      isCompute && (() => this.atomicOnOwn()),
      isCompute && isUniform && (() => this.exchange()),
      isCompute && isUniform && (() => this.exchange()),
      isCompute && w.cooperates && (isUniform || !w.suitsDriver) && (() => this.subgroup()),
      w.isFragment && isUniform && (() => this.derivative()),
      w.isFragment && isUniform && (() => this.derivative()),
      w.isFragment && (() => this.demote()),
      w.isFragment && (() => this.sample(isUniform)),
    );
  }

  private count(): undefined {
    const { w } = this;
    const block = w.type(laidOut(composite('struct', [UINT, UINT, UINT, UINT])));
    w.decorate(block, 'Block');
    const which = w.below(ATOMICS.length);
    const counters = this.io.bind('counters', 'StorageBuffer', block);
    const pointer = w.result('AccessChain', w.pointer('StorageBuffer', UINT), counters, w.uint(which));
    w.op(ATOMICS[which], UINT, pointer, w.uint(DEVICE), w.uint(0), this.values.any(UINT));
  }

  private atomicOnOwn(): Value {
    const { w } = this;
    return w.op(
      w.pick([...ATOMICS, 'AtomicExchange']),
      UINT,
      this.io.output(UINT),
      w.uint(DEVICE),
      w.uint(0),
      this.values.any(UINT),
    );
  }

  /** Each invocation writes its own element of shared memory, and reads another's between barriers. */
  private exchange(): Value {
    const { w, values } = this;
    const isAtomic = w.oneIn(3);
    const type = isAtomic ? UINT : values.plainType(w.scalar(w.pick(['int', 'float'])));
    const shared = w.variable(`%shared_${type.name}`, 'Workgroup', array(type, w.invocations));
    const at = (index: Value | string) => w.result('AccessChain', w.pointer('Workgroup', type), shared, index);
    const barrier = () =>
      w.emit(`OpControlBarrier ${w.uint(WORKGROUP)} ${w.uint(WORKGROUP)} ${w.uint(ACQUIRE_RELEASE_WORKGROUP)}`);
    const own = at(this.io.invocation());
    w.emit(`OpStore ${own} ${values.any(type).id}`);
    barrier();
    const other = w.oneIn(3) ? own : at(values.index(w.invocations));
    if (isAtomic) {
      values.keep(w.op('Load', type, other));
      barrier();
      w.op(w.pick(ATOMICS), UINT, at(w.uint(0)), w.uint(WORKGROUP), w.uint(0), values.any(UINT));
      barrier();
    }
    const value = w.op('Load', type, other);
    barrier();
    return value;
  }

  private subgroup(): Value {
    const { w, values } = this;
    const group = (capability: string, name: string, type: Type, ...operands: (Value | string)[]) => {
      w.require(`GroupNonUniform${capability}`);
      return w.op(`GroupNonUniform${name}`, type, w.uint(SUBGROUP), ...operands);
    };
    return w.oneOf(
      () =>
        group(
          'Arithmetic',
          w.pick(['IAdd', 'UMax', 'BitwiseXor']),
          UINT,
          w.pick(['Reduce', 'InclusiveScan', 'ExclusiveScan']),
          values.any(UINT),
        ),
      () => group('Ballot', 'BroadcastFirst', INT, values.any(INT)),
      () => group('Ballot', 'Ballot', vector(UINT, 4), values.any(BOOL)),
      () => group('Vote', w.pick(['Any', 'All']), BOOL, values.any(BOOL)),
      () => group('', 'Elect', BOOL),
    );
  }

  private derivative(): Value {
    const { w, values } = this;
    const type = values.plainType(FLOAT);
    const precision = w.pick(['', 'Fine', 'Coarse']);
    if (precision) w.require('DerivativeControl');
    return values.settled(w.op(w.pick(['DPdx', 'DPdy', 'Fwidth']) + precision, type, values.any(type)));
  }

  private demote(): undefined {
    const { w, values } = this;
    const [then, merge] = [w.fresh('then'), w.fresh('merge')];
    w.require('DemoteToHelperInvocation', 'SPV_EXT_demote_to_helper_invocation');
    const { id } = values.hasBit(values.variable(INT));
    w.emit(`OpSelectionMerge ${merge} None`, `OpBranchConditional ${id} ${then} ${merge}`);
    w.label(then);
    w.emit('OpDemoteToHelperInvocation', `OpBranch ${merge}`);
    w.label(merge);
  }

  private sample(isUniform: boolean): Value {
    const { w, values } = this;
    const coordinates = w.op('VectorTimesScalar', VEC2, values.variable(VEC2), w.filled(FLOAT, 0.125));
    if (!w.suitsDriver && w.oneIn(5)) {
      w.require('ImageGatherExtended');
      const [component, offset] = [w.uint(w.below(4)), w.filled(vector(INT, 2), w.below(2))];
      return values.settled(w.op('ImageGather', VEC4, this.sampledImage(), coordinates, component, 'Offset', offset));
    }
    const isImplicit = isUniform && !w.oneIn(4);
    const offset = w.oneIn(3) ? 'ConstOffset' : '';
    const mask = [isImplicit ? '' : 'Lod', offset].filter(Boolean).join('|');
    const operands = [isImplicit ? '' : w.filled(FLOAT, 0), offset && w.filled(vector(INT, 2), w.below(2))];
    return values.settled(
      w.op(
        `ImageSample${isImplicit ? 'Implicit' : 'Explicit'}Lod`,
        VEC4,
        this.sampledImage(),
        coordinates,
        mask,
        ...operands,
      ),
    );
  }

  private sampledImage(): string {
    const { w, io } = this;
    const image = w.global('%image_type', () => `OpTypeImage ${w.type(FLOAT)} 2D 0 0 0 1 Unknown`);
    const sampled = w.global('%sampled_type', () => `OpTypeSampledImage ${image}`);
    const load = (name: 'combined' | 'image' | 'sampler', type: string) =>
      w.result('Load', type, io.bind(name, 'UniformConstant', type));
    const withSampler = (id: string) =>
      w.result(
        'SampledImage',
        sampled,
        id,
        load(
          'sampler',
          w.global('%sampler_type', () => 'OpTypeSampler'),
        ),
      );
    return w.oneOf(
      () => load('combined', sampled),
      () => withSampler(load('image', image)),
      () => withSampler(w.result('Image', image, withSampler(load('image', image)))),
      !w.suitsDriver &&
        (() => {
          w.require('ShaderNonUniform', 'SPV_EXT_descriptor_indexing');
          w.require('SampledImageArrayNonUniformIndexing');
          const images = io.bind(
            'images',
            'UniformConstant',
            w.global('%images_type', () => `OpTypeArray ${sampled} ${w.uint(2)}`),
          );
          const pointer = w.result('AccessChain', w.pointer('UniformConstant', sampled), images, this.values.index(2));
          const loaded = w.result('Load', sampled, pointer);
          for (const id of [pointer, loaded]) w.decorate(id, 'NonUniform');
          return loaded;
        }),
    );
  }
}
