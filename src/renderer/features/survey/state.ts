import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { DEFAULT_SURVEY_METRIC, type SurveyMetric } from '../../../core/tools/report/survey-metrics';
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
}

export const useSurveyForm = create<SurveyForm>()(
  persist(
    (): SurveyForm => ({ folder: '', optimizer: BUILT_IN, flags: '-O', against: '', againstFlags: '', timeLimit: '' }),
    { name: 'survey-form' },
  ),
);

/** How the last survey is shown. It outlives the screen, so the way back from a comparison leads to the same row. */
export interface SurveyView {
  readonly surveyId?: string;
  readonly metric: SurveyMetric;
  /** Without one, all rows are shown. */
  readonly outcome?: Outcome;
  readonly search: string;
  readonly sort: Sort;
  /** The file of the row with the cursor. */
  readonly current?: string;
  /** What to call a failure of the latest work. */
  readonly failureTitle?: string;
}

export const useSurveyView = create<SurveyView>()(
  persist(
    (): SurveyView => ({ metric: DEFAULT_SURVEY_METRIC, search: '', sort: { column: 'outcome', isDescending: false } }),
    { name: 'survey', partialize: ({ surveyId }) => ({ surveyId }) },
  ),
);
