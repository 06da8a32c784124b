import { SESSION_FILE_EXTENSION } from '../../../core/base/session-file';
import type { SessionSummary } from '../../../main/store/history/session';
import { api, blobOf } from '../../platform/client';
import { sessionTitle } from '../../platform/queries';
import { save } from '../../platform/save';
import { attempt, tell } from './actions';
import { saveDrafts } from './label-drafts';

export function exportSession(session: SessionSummary): Promise<boolean> {
  const stem = sessionTitle(session).replace(/\.spv(asm)?$/, '');
  tell({ text: `Exporting session ${session.id}…`, isPending: true });
  return attempt('The session was not exported', async () => {
    // A note that was typed a moment ago belongs in the file.
    await saveDrafts();
    const file = await blobOf(api.history.export.$get({ query: { id: String(session.id) } }));
    save(file, `${stem}-${session.id}.${SESSION_FILE_EXTENSION}`);
    tell(undefined);
  });
}
