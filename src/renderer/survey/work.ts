import { create } from 'zustand';
import type { ActivityEvent } from '../../main/api/activities';
import type { RowEvent, SurveyEvent } from '../../main/api/surveys';
import { api, eventsOf } from '../api/client';
import { formatCount, plural } from '../shell/format';
import { compareAddress, navigate, SURVEY_ADDRESS } from '../shell/route';
import { useSurveyView, type SurveyForm } from './state';

export interface Work {
  readonly runId?: string;
  readonly text: string;
  readonly done?: number;
  readonly total?: number;
}

interface SurveyWork {
  /** A survey, or the recording of a row. It goes on while another screen is shown. */
  readonly work?: Work;
  readonly error?: { readonly title: string; readonly message: string };
  readonly note?: string;
}

export const useSurveyWork = create<SurveyWork>(() => ({}));

// After a reload, nothing could cancel it or find its result.
addEventListener('pagehide', () => void cancelWork());

export async function cancelWork(): Promise<void> {
  const runId = useSurveyWork.getState().work?.runId;
  if (runId) await api.runs[':runId'].cancel.$post({ param: { runId } }, { init: { keepalive: true } });
}

export async function startSurvey(form: SurveyForm): Promise<void> {
  const { folder, optimizer, flags, against, againstFlags, timeLimit } = form;
  const sides = { optimizer: { id: optimizer, flags }, against: { id: against, flags: againstFlags.trim() || flags } };
  const events = (): AsyncIterable<SurveyEvent> =>
    eventsOf(api.surveys.$post({ json: { folder, timeLimit, ...sides } }));
  await follow('Starting', 'The survey failed', events, (event) => {
    if (event.type === 'progress')
      show({ ...event, text: `${formatCount(event.done)} of ${plural(event.total, 'module')}` });
    if (event.type === 'surveyed')
      useSurveyView.setState({ surveyId: event.surveyId, outcome: undefined, search: '', current: undefined });
  });
}

/** Records the row's two sessions, and shows them side by side with the baseline first. */
export async function openRow(surveyId: string, file: string): Promise<void> {
  const events = (): AsyncIterable<RowEvent> =>
    eventsOf(api.surveys[':id'].sessions.$post({ param: { id: surveyId }, query: { file } }));
  await follow(`Recording ${file}`, 'The module cannot be compared', events, (event) => {
    if (event.type === 'progress') {
      const { side, pass, passCount, name } = event;
      const done = (side === 'against' ? 0 : 1) + pass / passCount;
      show({
        text: `Recording ${file} with the ${side === 'against' ? 'baseline' : 'optimizer'}: ${name}`,
        done,
        total: 2,
      });
    }
    if (event.type === 'saved' && location.hash === SURVEY_ADDRESS)
      navigate(compareAddress(event.sessions.against, event.sessions.optimizer));
  });
}

function show(change: Partial<Work>): void {
  useSurveyWork.setState(({ work }) => ({ work: work && { ...work, ...change } }));
}

async function follow<Event extends SurveyEvent | RowEvent>(
  text: string,
  title: string,
  start: () => AsyncIterable<Event>,
  onEvent: (event: Event) => void,
): Promise<void> {
  if (useSurveyWork.getState().work) return;
  useSurveyWork.setState({ work: { text } }, true);
  let ending: SurveyWork = { error: { title, message: 'SpirScope stopped before the work ended.' } };
  try {
    for await (const event of start()) {
      const common: ActivityEvent<{ type: 'progress' | 'surveyed' | 'saved' }> = event;
      if (common.type === 'started') show({ runId: common.runId });
      else if (common.type === 'failed') ending = { error: { title, message: common.message } };
      else if (common.type === 'cancelled') ending = { note: 'Cancelled.' };
      else if (common.type !== 'progress') ending = {};
      onEvent(event);
    }
  } catch (error) {
    ending = { error: { title, message: (error as Error).message } };
  }
  useSurveyWork.setState(ending, true);
}
