import type { SourceFile, SourcePlace } from '../../core/analysis/source/source-files';
import { InputError } from '../../core/base/errors';

export interface PlacedMessage {
  readonly severity: 'error' | 'warning' | 'note';
  readonly text: string;
  readonly place: SourcePlace | undefined;
}

/** What a compiler had against a shader, with the text of the files that it spoke of. */
export interface CompileReport {
  readonly messages: readonly PlacedMessage[];
  readonly files: readonly SourceFile[];
}

export class CompileError extends InputError {
  constructor(
    message: string,
    readonly report: CompileReport,
  ) {
    super(message);
  }
}
