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

/** Of a program's messages, so many fit the one line that a row has. */
const MAX_ROW_MESSAGES = 3;

/** For the row of a report, which names the file itself. `names` are what the error may call that. */
export function inOneLine(error: Error, names: readonly string[]): InputError {
  const said = error instanceof ProgramError ? error.said.split('\n').filter(Boolean).slice(0, MAX_ROW_MESSAGES) : [];
  const whole = error instanceof ProgramError ? error.headline : error.message;
  // A compiler's messages say more than its status does.
  const headline = error instanceof CompileError ? whole.replace(/,? failed with status \d+$/, '') : whole;
  const name = names.find((each) => headline.startsWith(`${each}: `));
  const text = [headline.slice(name === undefined ? 0 : name.length + 2), said.join('; ')].filter(Boolean).join(': ');
  return new InputError(text, { cause: error });
}
