import type { Pair, SurveyReport, SurveyRow } from '../../../main/features/survey/models';
import type { RowEvent } from '../../../main/features/survey/row-sessions';
import { api } from '../../platform/client';
import { compareAddress, navigate } from '../../platform/route';
import { follow, Work } from '../../platform/work';
import { startShrinking } from '../../widgets/ShrinkButton';
import type { BarProgress } from '../../widgets/WorkBar';
import { useSurveyView } from './state';

/** The recording of a row. */
export const work = new Work<BarProgress>();

/** Records the row's two sessions, and goes on with them unless the user has left. */
async function withSessions(
  surveyId: number,
  file: string,
  next: (sessions: Pair<number>) => void | Promise<void>,
): Promise<void> {
  const address = location.hash;
  await work.start(async ({ signal, report }) => {
    useSurveyView.setState({ isRecordingShown: true });
    report({ text: `Recording ${file}` });
    const request = api.surveys[':id'].sessions.$post({ param: { id: String(surveyId) }, query: { file } });
    const { sessions } = await follow<RowEvent>(request, {
      signal,
      report({ side, pass, passCount, name }) {
        const [title, before] = side === 'against' ? ['baseline', 0] : ['optimizer', 1];
        report({ text: `Recording ${file} with the ${title}: ${name}`, done: before + pass / passCount, total: 2 });
      },
    });
    if (location.hash === address) await next(sessions);
  });
}

/** Side by side, with the baseline first. */
export function openRow(surveyId: number, file: string): Promise<void> {
  return withSessions(surveyId, file, ({ against, optimizer }) => navigate(compareAddress(against, optimizer)));
}

/** Whichever side failed, or else did worse. */
export function shrinkRow(surveyId: number, row: SurveyRow, { metric, gpu }: SurveyReport): Promise<void> {
  return withSessions(surveyId, row.file, ({ against, optimizer }) => {
    if (row.outcome === 'failed') return startShrinking({ session: row.optimizer.failure ? optimizer : against });
    const [worse, better] = row.outcome === 'hurt' ? [optimizer, against] : [against, optimizer];
    return startShrinking({ session: worse, against: better, metric, gpu: gpu?.target });
  });
}
