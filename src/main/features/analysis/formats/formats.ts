import { jsonText } from '../../../platform/terminal';
import type { Results } from './results';

export const FORMATS = ['text', 'json', 'csv', 'sarif', 'html'] as const;
export type Format = (typeof FORMATS)[number];

interface Order {
  readonly format: Format;
  readonly results: Results;
  /** Where the search for SARIF's repository starts. */
  readonly workingFolder?: string;
}

export async function formatResults({ format, results, workingFolder }: Order): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('./text')).asText(results);
    case 'json':
      return (await import('./json')).asJson(results);
    case 'csv':
      return (await import('./csv')).asCsv(results);
    case 'sarif':
      return jsonText((await import('./sarif')).sarifOf(results, workingFolder));
    case 'html':
      return (await import('./html')).asHtml(results);
  }
}
