import { useIsPair } from '../../session/store';
import type { Command } from '../../ui/commands';
import { CHANNELS, useChoices, type Choices } from './state';

export const KINDS = { output: 'Output', value: 'Value', steps: 'Cost' } as const;
export const MAX_EXPOSURE = 64;

const SIDES: readonly Choices['side'][] = ['other', 'shown', 'difference'];

/** All that the toolbar chooses, for the keys and the palette. */
export function useChoiceCommands(): Command[] {
  const isPair = useIsPair();
  const { reference, side, channel, exposure, isSrgb, hasMarks, choose } = useChoices();
  const channels = Object.keys(CHANNELS) as Choices['channel'][];
  const after = <Item>(items: readonly Item[], item: Item): Item => items[(items.indexOf(item) + 1) % items.length];
  const expose = (stops: number): void => choose({ exposure: Math.min(Math.max(stops, -MAX_EXPOSURE), MAX_EXPOSURE) });
  const references = [
    { title: 'Show the difference from the input', run: () => choose({ reference: 'input', side: 'difference' }) },
    {
      title: 'Show the difference from the pass before',
      run: () => choose({ reference: 'previous', side: 'difference' }),
    },
    { title: 'Show no difference', run: () => choose({ reference: undefined }) },
  ];
  return [
    { title: 'Show the output', keys: ['O'], run: () => choose({ kind: 'output' }) },
    { title: 'Show the selected value', keys: ['U'], run: () => choose({ kind: 'value' }) },
    { title: 'Show the instructions executed', keys: ['H'], run: () => choose({ kind: 'steps' }) },
    ...(isPair ? [] : references),
    {
      title: 'Next side of the difference',
      keys: ['X'],
      isDisabled: reference === undefined,
      run: () => choose({ side: after(SIDES, side) }),
    },
    { title: 'Next channel', keys: ['C'], run: () => choose({ channel: after(channels, channel) }) },
    { title: 'Raise the exposure', keys: ['E'], run: () => expose(exposure + 1) },
    { title: 'Lower the exposure', keys: ['Shift+E'], run: () => expose(exposure - 1) },
    { title: 'Reset the exposure', keys: ['0'], run: () => expose(0) },
    {
      title: isSrgb ? 'Show colours as they are' : 'Encode colours as sRGB',
      keys: ['G'],
      run: () => choose({ isSrgb: !isSrgb }),
    },
    {
      title: hasMarks ? 'Hide the marks' : 'Mark NaN, infinite and discarded pixels',
      keys: ['M'],
      run: () => choose({ hasMarks: !hasMarks }),
    },
  ];
}
