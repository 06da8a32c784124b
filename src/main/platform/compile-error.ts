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

/** A program failed, and had something to say about it. */
export class ProgramError extends InputError {
  constructor(
    readonly headline: string,
    /** Its own words, on as many lines as they take. */
    readonly said: string,
  ) {
    super(`${headline}\n${said}`.trim());
  }
}

export class CompileError extends ProgramError {
  constructor(
    headline: string,
    said: string,
    readonly report: CompileReport,
  ) {
    super(headline, said);
  }
}
