import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { Outcome } from '../../../main/features/survey/models';
import { BUILT_IN } from '../../platform/runs/draft';
import type { Sort } from '../../ui/sorting';

/** As typed. It is remembered from one launch to the next. */
export interface SurveyForm {
  readonly folder: string;
  readonly optimizer: string;
  readonly flags: string;
  /** Empty until the user has chosen. */
  readonly against: string;
  /** Empty for the same as `flags`. */
  readonly againstFlags: string;
  readonly timeLimit: string;
  /** Empty for none. Until the user has chosen, it is that of the settings. */
  readonly gpu?: string;
}

export const useSurveyForm = create<SurveyForm>()(
  persist(
    (): SurveyForm => ({ folder: '', optimizer: BUILT_IN, flags: '-O', against: '', againstFlags: '', timeLimit: '' }),
    { name: 'survey-form' },
  ),
);

/** How the last survey is shown. It outlives the screen and a reload, so the way back leads to the same row. */
export interface SurveyView {
  readonly surveyId?: number;
  /** Without one, it is judged as it was at first. */
  readonly metric?: SurveyMetric;
  /** Without one, all rows are shown. */
  readonly outcome?: Outcome;
  readonly search: string;
  readonly sort: Sort;
  /** The file of the row with the cursor. */
  readonly current?: string;
  /** Whether the latest recording was of a row of this survey. */
  readonly isRecordingShown?: boolean;
}

const FIRST_VIEW: SurveyView = { search: '', sort: { column: 'outcome', isDescending: false } };

export const useSurveyView = create<SurveyView>()(
  persist(() => FIRST_VIEW, { name: 'survey-view', storage: createJSONStorage(() => sessionStorage) }),
);

export function showSurvey(surveyId: number): void {
  if (useSurveyView.getState().surveyId !== surveyId) useSurveyView.setState({ ...FIRST_VIEW, surveyId }, true);
}
