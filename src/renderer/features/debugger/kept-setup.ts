import type { Setup } from '../../../core/tools/debugger/setup';
import type { Session } from '../../../main/store/history/session';
import { api, bodyOf } from '../../platform/client';
import { KeptValue } from '../../platform/kept-value';
import { asBody } from '../../widgets/run/requests';

const setups = api.debugger.setups[':id'];

/** A session's saved setup. */
export class KeptSetup extends KeptValue<Setup> {
  constructor(
    private readonly id: string,
    key: string,
  ) {
    super(key, (setup) => bodyOf(setups.$put({ param: { id }, json: asBody(setup) })));
  }

  async restore(): Promise<Setup> {
    if (this.unsaved) return this.unsaved;
    const json = { unsaved: this.leftOver };
    const { setup, isSaved } = await bodyOf(setups.restore.$post({ param: { id: this.id }, json }));
    if (!isSaved) this.save(setup);
    return setup;
  }
}

const kept = new Map<string, KeptSetup>();

export function keptSetupOf({ id, createdAt }: Session): KeptSetup {
  // Another history has the same ids.
  const key = `debugger ${id} ${createdAt}`;
  return kept.get(key) ?? kept.set(key, new KeptSetup(String(id), key)).get(key)!;
}
