// Settles which pictures a view shows, and draws none of them.
import { Catalog } from '../../../core/exec';
import { variableNameOf } from '../../../core/exec/shader/names';
import { decorationValue } from '../../../core/ir/decorations';
import type { Module } from '../../../core/ir/module';
import { storageOf } from '../../../core/semantics/pointers';
import type { Stage } from '../../../core/session/stage';
import { Decoration, ExecutionModel, StorageClass } from '../../../core/spirv/generated/enums';
import type { Subject } from '../../../core/tools/picture';
import { sessionPlan } from '../../pictures/session-plan';
import { sha256 } from '../../platform/hash';
import type { Moment } from '../../sessions/open-sessions';
import type { Viewpoint } from '../../sessions/pairs';
import type { ViewServices } from '../../sessions/view-server';
import type { Drawings } from './drawings';
import type { PictureSet, PictureSource, PictureWish, Reference } from './models';
import { valueAt } from './values';

/** A module, and what the selection is called in it. */
interface Side {
  readonly moment: Moment;
  readonly title: string;
  readonly uid?: number;
}

function titleOf({ pass, step }: Moment): string {
  return step ? `step ${step}` : pass === 0 ? 'the input' : `pass ${pass}`;
}

function outputsOf(ir: Module, entryName: string | undefined): PictureSet['outputs'] {
  const entry = new Catalog(ir).find(entryName);
  if (entry.model !== ExecutionModel.Fragment) return [];
  const written = entry.interface.filter((id) => storageOf(ir, id) === StorageClass.Output && ir.isUsed(id));
  const named = written.flatMap((id) => {
    const location = decorationValue(ir, id, Decoration.Location);
    return location === undefined ? [] : [[location, variableNameOf(ir, id)] as const];
  });
  return [...new Map(named)].sort(([a], [b]) => a - b);
}

export class Sources {
  constructor(
    private readonly services: ViewServices,
    private readonly drawings: Drawings,
  ) {}

  async setAt(when: Viewpoint, { kind, location, uid, reference }: PictureWish): Promise<PictureSet> {
    const { history, scenes } = this.services;
    const [own, ofA] = when.against === undefined ? [] : await this.sidesOfPair(when, uid);
    const side = own ?? { moment: when, title: titleOf(when), uid };
    // One scene serves both sides, so that a difference is the shaders'.
    const sceneId = ofA && !history.scenes.revision(when.id) ? ofA.moment.id : when.id;
    const plan = await sessionPlan(scenes, when.id, sceneId);
    const outputs = outputsOf(scenes.moduleOf(when.id), plan.input.entry);

    const found = uid ? valueAt(this.stageOf(side.moment), side.uid!) : undefined;
    const value = typeof found === 'object' ? found : undefined;
    const output = { kind: 'output', location: outputs.find(([each]) => each === location)?.[0] } as const;
    const subjectOf = (moment: Moment, valueUid: number): Subject | undefined => {
      if (kind !== 'value' || !value) return kind === 'steps' ? { kind } : output;
      const stage = this.stageOf(moment);
      return stage.inst(valueUid) ? { kind, id: stage.ir.id(stage.inst(valueUid)) } : undefined;
    };
    const subject = subjectOf(side.moment, value?.uid ?? 0)!;
    const shown = await this.sourceOf(side, sceneId, subject);

    const notes: string[] = [];
    const otherSide = ofA ? (reference === 'a' ? ofA : undefined) : this.sideOf(when, reference);
    let other: PictureSource | undefined;
    if (otherSide) {
      const { moment, title } = otherSide;
      const match = ofA?.uid ? valueAt(this.stageOf(moment), ofA.uid) : moment.id === when.id ? value : undefined;
      const otherSubject = subjectOf(moment, typeof match === 'object' ? match.uid : 0);
      if (otherSubject) other = await this.sourceOf(otherSide, sceneId, otherSubject);
      else if (ofA || moment.id === when.id) notes.push(`${title} has no ${value!.name} to compare with`);
      else notes.push('the values of two sessions are matched only in Compare');
    }
    if (other && !(shown.isInOwnScene && other.isInOwnScene))
      notes.push(`the two sessions have different scenes, and both are drawn in that of session ${sceneId}`);
    return {
      ...{ width: plan.width, height: plan.height, subject, shown, other, value, outputs, notes },
      whyNoValue: typeof found === 'string' ? found : undefined,
      hasScene: history.scenes.revision(sceneId) !== '',
    };
  }

  /** Makes the picture ready to be drawn. */
  async sourceOf({ moment, title }: Side, sceneId: number, subject: Subject): Promise<PictureSource> {
    const { history, scenes, sessions } = this.services;
    const plan = await sessionPlan(scenes, moment.id, sceneId);
    const revision = history.scenes.revision(sceneId);
    const { words } = this.stageOf(moment).snapshot();
    const code = sha256(new Uint8Array(words.buffer, words.byteOffset, words.byteLength));
    const key = sha256(JSON.stringify([code, sessions.open(moment.id).session.inputHash, revision, subject]));
    this.drawings.prepare(key, { words, plan, subject });
    return { key, moment, title, isInOwnScene: revision === history.scenes.revision(moment.id) };
  }

  /** That of a step holds until another step is asked for. */
  private stageOf({ id, pass, step }: Moment): Stage {
    const session = this.services.sessions.open(id);
    return step ? session.comparison(pass, step).after : session.stageAfter(pass);
  }

  private sideOf({ id, pass, step = 0 }: Moment, reference: Reference | undefined): Side | undefined {
    if (typeof reference === 'number') {
      const { passes } = this.services.sessions.open(reference).session;
      return { moment: { id: reference, pass: passes.length }, title: `session ${reference}` };
    }
    if (reference !== 'input' && reference !== 'previous') return undefined;
    const before = step > 1 ? { id, pass, step: step - 1 } : { id, pass: Math.max(0, pass - 1) };
    const moment = reference === 'input' ? { id, pass: 0 } : before;
    return { moment, title: titleOf(moment) };
  }

  /** B, and then A. */
  private async sidesOfPair(when: Viewpoint, uid: number | undefined): Promise<(Side | undefined)[]> {
    const { pairs } = this.services;
    if (uid) await pairs.prepare(when);
    const [moments, uids] = [pairs.momentsOf(when), uid ? pairs.at(when).sessionUids(uid) : undefined];
    return (['b', 'a'] as const).map((side) => ({
      moment: moments[side],
      title: side.toUpperCase(),
      uid: uids?.[side],
    }));
  }
}
