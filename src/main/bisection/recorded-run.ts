import { LRUCache } from 'lru-cache';
import type { Module } from '../../core/ir/module';
import { parseModule } from '../../core/ir/parse';
import { stepBoundaries } from '../../core/ir/records';
import { Replay } from '../../core/ir/replay';
import type { Snapshot } from '../../core/ir/snapshot';
import { cached } from '../platform/cached';
import { unpackWords } from '../store/history/chunks';
import type { Recording } from '../store/history/session';
import type { PassName, Place } from './models';

/** A comparison needs two, and a search keeps coming back to a third. */
const KEPT_MODULES = 4;

/** The modules of a recording, in any order. It needs no history, so its thread can be ended at any moment. */
export class RecordedRun {
  /** 0 for the input, then each pass that changed the module. */
  readonly stages: readonly number[];
  private readonly replay: Replay;
  private readonly modules = new LRUCache<string, Module>({ max: KEPT_MODULES });
  private pass = 0;
  private entries: Uint32Array = new Uint32Array();
  private offset = 0;

  constructor(readonly recording: Recording) {
    const { input, passes } = recording;
    this.stages = [0, ...passes.flatMap(({ steps }, index) => (steps > 0 ? [index + 1] : []))];
    this.replay = new Replay({ words: unpackWords(input.words), uids: unpackWords(input.uids) });
  }

  nameOf(passNumber: number): PassName {
    const { name, argument } = this.recording.passes[passNumber - 1];
    return { pass: name, passNumber, flag: argument === undefined ? `--${name}` : `--${name}=${argument}` };
  }

  /** Such as "pass 20, --loop-unroll". */
  describe({ pass, step }: Place): string {
    if (pass === 0) return 'the input';
    return `${step === undefined ? '' : `step ${step} of `}pass ${pass}, ${this.nameOf(pass).flag}`;
  }

  journal(pass: number): Uint32Array {
    return pass === 0 ? new Uint32Array() : unpackWords(this.recording.passes[pass - 1].journal);
  }

  snapshot({ pass, step }: Place): Snapshot {
    while (this.pass !== pass) {
      const isForward = this.pass < pass;
      this.seek(isForward ? this.entries.length : 0);
      this.entries = this.journal((this.pass += isForward ? 1 : -1));
      this.offset = isForward ? 0 : this.entries.length;
    }
    this.seek(step === undefined ? this.entries.length : stepBoundaries(this.entries)[step]);
    return this.replay.snapshot();
  }

  /** An InputError if the words are no module. */
  module(place: Place): Module {
    return cached(this.modules, `${place.pass}.${place.step}`, () =>
      parseModule(this.snapshot(place).words, { maxIdBound: Infinity }),
    );
  }

  private seek(offset: number): void {
    this.replay.seek(this.entries, this.offset, offset);
    this.offset = offset;
  }
}
