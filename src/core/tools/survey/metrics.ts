import { DRIVER_METRICS } from '../gpu/driver-metrics';
import { isEstimate, METRICS } from '../report/model/metrics';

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

/** What a survey can judge by. The driver's need a target. */
export const SURVEY_METRICS = [...DRIVER_METRICS, ...SIZE_METRICS, ...METRICS] as const;

export type SurveyMetric = (typeof SURVEY_METRICS)[number]['name'];

export const SURVEY_METRIC_NAMES: readonly SurveyMetric[] = SURVEY_METRICS.map(({ name }) => name);

export function defaultSurveyMetric(hasGpu: boolean): SurveyMetric {
  return hasGpu ? 'vgprs' : 'totalInstructions';
}

/** Beside real figures, it says which kind a metric is. */
export function labelOfMetric(metric: SurveyMetric, hasGpu: boolean): string {
  const { label } = SURVEY_METRICS.find(({ name }) => name === metric)!;
  // The module's own `sharedBytes` has the same label.
  if (metric === 'sharedMemory') return `${label} (GPU)`;
  return hasGpu && isEstimate(metric) ? `${label} (estimate)` : label;
}
