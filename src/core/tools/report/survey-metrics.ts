import { METRICS } from './model/metrics';

/** Figures of a whole module that take no analysis. */
const SIZE_METRICS = [
  {
    name: 'totalInstructions',
    label: 'Total instructions',
    description: 'All of the module, as a session counts them',
  },
  { name: 'bytes', label: 'Bytes', description: 'The size of the binary' },
  { name: 'blocks', label: 'Blocks', description: 'In all functions' },
  { name: 'functions', label: 'Functions', description: 'Entry points among them' },
] as const;

/** What a survey can judge by. Lower is better for each. */
export const SURVEY_METRICS = [...SIZE_METRICS, ...METRICS] as const;

export type SurveyMetric = (typeof SURVEY_METRICS)[number]['name'];

export const SURVEY_METRIC_NAMES: readonly SurveyMetric[] = SURVEY_METRICS.map(({ name }) => name);
export const DEFAULT_SURVEY_METRIC: SurveyMetric = 'totalInstructions';

export function labelOfMetric(metric: SurveyMetric): string {
  return SURVEY_METRICS.find(({ name }) => name === metric)!.label;
}
