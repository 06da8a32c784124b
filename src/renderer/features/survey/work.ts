import type { RowEvent, SurveyEvent } from '../../../main/features/survey/surveys';
import { api, eventsOf } from '../../platform/client';
import { formatCount, plural } from '../../ui/format';
import { compareAddress, navigate, SURVEY_ADDRESS } from '../../platform/route';
import { Work } from '../../platform/work';
import { useSurveyView, type SurveyForm } from './state';

/** A survey, or the recording of a row. */
export const work = new Work();

export async function startSurvey(form: SurveyForm): Promise<void> {
  const { folder, optimizer, flags, against, againstFlags, timeLimit } = form;
  const sides = { optimizer: { id: optimizer, flags }, against: { id: against, flags: againstFlags.trim() || flags } };
  const events = (): AsyncIterable<SurveyEvent> =>
    eventsOf(api.surveys.$post({ json: { folder, timeLimit, ...sides } }));
  await work.follow('Starting', 'The survey failed', events, (event) => {
    if (event.type === 'progress')
      work.show({ ...event, text: `${formatCount(event.done)} of ${plural(event.total, 'module')}` });
    if (event.type === 'surveyed')
      useSurveyView.setState({ surveyId: event.surveyId, outcome: undefined, search: '', current: undefined });
  });
}

/** Records the row's two sessions, and shows them side by side with the baseline first. */
export async function openRow(surveyId: string, file: string): Promise<void> {
  const events = (): AsyncIterable<RowEvent> =>
    eventsOf(api.surveys[':id'].sessions.$post({ param: { id: surveyId }, query: { file } }));
  await work.follow(`Recording ${file}`, 'The module cannot be compared', events, (event) => {
    if (event.type === 'progress') {
      const { side, pass, passCount, name } = event;
      const done = (side === 'against' ? 0 : 1) + pass / passCount;
      work.show({
        text: `Recording ${file} with the ${side === 'against' ? 'baseline' : 'optimizer'}: ${name}`,
        done,
        total: 2,
      });
    }
    if (event.type === 'saved' && location.hash === SURVEY_ADDRESS)
      navigate(compareAddress(event.sessions.against, event.sessions.optimizer));
  });
}
