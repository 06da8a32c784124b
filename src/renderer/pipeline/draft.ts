import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export const CUSTOM = 'custom';

export interface DraftPass {
  /** Tells apart two entries of one pass while they are reordered. */
  readonly key: number;
  readonly name: string;
  /** Empty for none. */
  readonly argument: string;
}

/** The pipeline as the picker holds it. It is remembered from one run to the next. */
export interface Draft {
  /** A preset's flag, or CUSTOM for `passes`. */
  readonly preset: string;
  readonly passes: readonly DraftPass[];
  /** Empty to take it from the module. */
  readonly targetEnv: string;
  readonly skipsValidation: boolean;
}

export const useDraft = create<Draft>()(
  persist((): Draft => ({ preset: '-O', passes: [], targetEnv: '', skipsValidation: false }), {
    name: 'pipeline',
    // The options suit one shader. Brought back days later, they would hide faults in another.
    partialize: ({ preset, passes }) => ({ preset, passes }),
  }),
);

export function flagsOf({ preset, passes, targetEnv, skipsValidation }: Draft): string[] {
  const pipeline =
    preset === CUSTOM
      ? passes.map(({ name, argument }) => [`--${name}`, argument.trim()].filter(Boolean).join('='))
      : [preset];
  return [
    ...pipeline,
    ...(targetEnv ? [`--target-env=${targetEnv}`] : []),
    ...(skipsValidation ? ['--skip-validation'] : []),
  ];
}

export function passesOf(passFlags: readonly string[]): DraftPass[] {
  return passFlags.map((flag, key) => {
    const [name, ...argument] = flag.slice('--'.length).split('=');
    return { key, name, argument: argument.join('=') };
  });
}

export function withPass(passes: readonly DraftPass[], name: string): DraftPass[] {
  return [...passes, { key: Math.max(-1, ...passes.map(({ key }) => key)) + 1, name, argument: '' }];
}

export function withMove(passes: readonly DraftPass[], from: number, to: number): readonly DraftPass[] {
  return to < 0 || to >= passes.length ? passes : passes.toSpliced(from, 1).toSpliced(to, 0, passes[from]);
}
