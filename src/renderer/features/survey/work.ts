import type { RowEvent } from '../../../main/features/survey/row-sessions';
import { api } from '../../platform/client';
import { compareAddress, navigate } from '../../platform/route';
import { follow, Work } from '../../platform/work';
import type { BarProgress } from '../../widgets/WorkBar';
import { useSurveyView } from './state';

/** The recording of a row. */
export const work = new Work<BarProgress>();

/** Records the row's two sessions, and shows them side by side with the baseline first. */
export async function openRow(surveyId: number, file: string): Promise<void> {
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
    if (location.hash === address) navigate(compareAddress(sessions.against, sessions.optimizer));
  });
}
