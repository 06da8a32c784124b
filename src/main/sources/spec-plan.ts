import { InputError, UsageError } from '../../core/base/errors';
import {
  combinationsOf,
  describeSpecialization,
  isKeyOf,
  unknownConstant,
  type NamedConstant,
  type SpecChoices,
} from '../../core/tools/specialize/choices';
import type { ReadOptions } from '../../core/verifier/read-module';
import { inBatch, type Jobs } from '../platform/jobs/jobs';
import type { Builder } from './builder';
import * as tasks from './tasks';
import type { Variant } from './variant';

type Specializable = Pick<Variant, 'label' | 'spec'>;

/** Spreads `--spec` over the modules of a command's inputs. Each takes the constants that it has. */
export class SpecPlan {
  private readonly seen: NamedConstant[] = [];
  private modulesRead = 0;

  constructor(
    readonly choices: SpecChoices,
    private readonly options: ReadOptions,
    private inputsLeft = 1,
  ) {
    combinationsOf(choices);
  }

  /** For an input that is one module. Without `bytes`, it could not be read. */
  async ofModule<Each extends Specializable>(module: Each, bytes: Uint8Array | undefined): Promise<Each[]> {
    const { constantsIn } = await import('./ship');
    const all = this.expand(module, bytes && constantsIn({ bytes, options: this.options }));
    this.endInput();
    return all;
  }

  /** For an input that is a folder. */
  async ofVariants(
    variants: readonly Variant[],
    builder: Builder,
    jobs: Jobs,
    signal?: AbortSignal,
  ): Promise<Variant[]> {
    const expand = async (variant: Variant, signal: AbortSignal): Promise<Variant[]> => {
      const bytes = await builder.bytesOf(variant, signal).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
      });
      const order = bytes && { bytes, options: this.options };
      return this.expand(variant, order ? await jobs.run(tasks.constantsIn, order, { signal }) : undefined);
    };
    const all = await inBatch(variants, expand, { signal });
    this.endInput();
    return all.flat();
  }

  /** A module whose constants cannot be read stays as it is, and fails where it is used. */
  private expand<Each extends Specializable>(module: Each, constants: readonly NamedConstant[] | undefined): Each[] {
    if (!constants) return [module];
    this.modulesRead++;
    for (const constant of constants) this.seen.push(constant);
    const own = Object.entries(this.choices).filter(([key]) => constants.some((each) => isKeyOf(key, each)));
    if (own.length === 0) return [module];
    return combinationsOf(Object.fromEntries(own)).map((spec) => ({
      ...module,
      label: [module.label ?? [], describeSpecialization(spec)].flat().join(),
      spec: { ...module.spec, ...spec },
    }));
  }

  private endInput(): void {
    if (--this.inputsLeft > 0 || this.modulesRead === 0) return;
    const stray = Object.keys(this.choices).find((key) => !this.seen.some((each) => isKeyOf(key, each)));
    const lack = this.modulesRead === 1 ? 'the shader has no' : 'no module has the';
    if (stray !== undefined) throw new UsageError(`--spec: ${unknownConstant(stray, this.seen, lack)}`);
  }
}
