// The numbers behind a question to the world outside the shader, for both engines. Floats add up to its phase, and all
// else mixes into its hash. Each scalar of the answer is a wave over the phase.
import { mixHash } from '../../base/hash';
import { Dice } from './generate';

/** Answers stay within 0 and 1, as a colour does. With some seeds they also reach both ends, or go far beyond. */
const [CLIPPED, UNBOUNDED] = [0.7, 4];
const AMPLITUDES = [0.45, 0.45, 0.45, CLIPPED, 0.45, 0.45, UNBOUNDED, CLIPPED];

export const DEFAULT_CHOICES = 4;

interface Wave {
  readonly start: number;
  readonly rate: number;
}

/** Of one scalar of an operand. */
export function keyOf(role: number, index: number): number {
  return mixHash(mixHash(role, index), role);
}

export function weightOf(key: number): number {
  return 0.5 + new Dice(key).fraction() * 2;
}

export function mixedIn(hash: number, key: number, word: number): number {
  return (hash + mixHash(mixHash(key, word), key)) | 0;
}

export function waveOf(hash: number, index: number): Wave {
  const dice = new Dice(mixHash(hash, index));
  return { start: dice.fraction(), rate: 0.5 + dice.fraction() / 2 };
}

export function amplitudeOf(seed: number): number {
  return AMPLITUDES[seed % AMPLITUDES.length];
}

/** A float answer. */
export function levelOf({ start, rate }: Wave, phase: number, seed: number): number {
  const amplitude = amplitudeOf(seed);
  const level = 0.5 + amplitude * Math.sin(2 * Math.PI * start + rate * phase);
  return amplitude === CLIPPED ? Math.min(Math.max(level, 0), 1) : level;
}

/** It grows with the phase, and an integer answer changes when it does. */
export function turnOf({ start, rate }: Wave, phase: number, choices: number): number {
  return Math.floor((start + rate * phase) * choices);
}

/** An integer answer, below `choices`. */
export function choiceOf(wave: Wave, phase: number, choices = DEFAULT_CHOICES): number {
  return ((turnOf(wave, phase, choices) % choices) + choices) % choices || 0;
}
