import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { splitFlagText } from '../../../core/base/flag-text';
import type { BUILT_IN as BUILT_IN_OF_HOST } from '../../../main/store/history/session';

export const CUSTOM = 'custom';
export const BUILT_IN: typeof BUILT_IN_OF_HOST = 'builtin';

export interface DraftPass {
  /** Tells apart two entries of one pass while they are reordered. */
  readonly key: number;
  readonly name: string;
  /** Empty for none. */
  readonly argument: string;
}

/** The pipeline as the picker holds it. */
export interface Draft {
  /** BUILT_IN, or the path of one of the user's. */
  readonly optimizer: string;
  /** In seconds, as typed. Empty for the default. */
  readonly timeLimit: string;
  /** A preset's flag, or CUSTOM for `passes`. */
  readonly preset: string;
  readonly passes: readonly DraftPass[];
  /** Empty to take it from the module. */
  readonly targetEnv: string;
  readonly skipsValidation: boolean;
  /** As typed. */
  readonly otherFlags: string;
}

/** What the user last chose and ran. */
const remembered = create<Draft>()(
  persist(
    (): Draft => ({
      optimizer: BUILT_IN,
      timeLimit: '',
      preset: '-O',
      passes: [],
      targetEnv: '',
      skipsValidation: false,
      otherFlags: '',
    }),
    {
      name: 'pipeline',
      // The options suit one shader. Brought back days later, they would hide faults in another.
      partialize: ({ optimizer, timeLimit, preset, passes }) => ({ optimizer, timeLimit, preset, passes }),
    },
  ),
);

/** What the run dialog edits. It is a copy, so a dialog that is dismissed leaves nothing behind. */
export const useDraft = create<Draft>(() => remembered.getState());

/** Starts again from the remembered pipeline. */
export function resetDraft({ optimizer, ...changes }: Partial<Draft> = {}): void {
  const draft = { ...remembered.getState(), ...changes };
  useDraft.setState({ ...draft, optimizer: optimizer ?? draft.optimizer });
}

export function rememberDraft(): void {
  remembered.setState(useDraft.getState());
}

export function chooseOptimizer(optimizer: string): void {
  useDraft.setState({ optimizer });
}

/** For one that was removed from the settings. */
export function forgetOptimizer(path: string): void {
  for (const store of [remembered, useDraft])
    if (store.getState().optimizer === path) store.setState({ optimizer: BUILT_IN });
}

export function flagsOf({ preset, passes, targetEnv, skipsValidation, otherFlags }: Draft): string[] {
  const pipeline =
    preset === CUSTOM
      ? passes.map(({ name, argument }) => [`--${name}`, argument.trim()].filter(Boolean).join('='))
      : [preset];
  return [
    ...pipeline,
    ...(targetEnv ? [`--target-env=${targetEnv}`] : []),
    ...(skipsValidation ? ['--skip-validation'] : []),
    ...splitFlagText(otherFlags),
  ];
}

export function passesOf(passFlags: readonly string[]): DraftPass[] {
  return passFlags.map((flag, key) => {
    const [name, ...argument] = flag.slice('--'.length).split('=');
    return { key, name, argument: argument.join('=') };
  });
}

/** `text` is a flag without its dashes. */
export function withPass(passes: readonly DraftPass[], text: string): DraftPass[] {
  return [...passes, { ...passesOf([`--${text}`])[0], key: Math.max(-1, ...passes.map(({ key }) => key)) + 1 }];
}

export function withMove(passes: readonly DraftPass[], from: number, to: number): readonly DraftPass[] {
  return to < 0 || to >= passes.length ? passes : passes.toSpliced(from, 1).toSpliced(to, 0, passes[from]);
}
