const HEADER = /^; IR (?:before pass (\S+)|after last pass)/;
const TIME_HEADER = /^\s*PASS name\s/;
/** The name, the CPU time and the wall time lead a row of `--time-report`. */
const TIME_ROW = /^\s*(\S+)\s+\d+\.\d+\s+(\d+\.\d+)\s/;
const LINE_TEXT = /[^"\n]*/y;
const STRING_TEXT = /[^"\\]*(?:\\.[^"\\]*)*/sy;
const MAX_MESSAGE_LINES = 40;

export interface TracedPass {
  /** As the binary prints it. */
  readonly name: string;
  /** Once it has ended, where the binary was built with a timer. */
  milliseconds?: number;
}

/** The module as text after so many passes. The text is missing if the binary could not disassemble it. */
export interface Dump {
  readonly passCount: number;
  readonly text: string | undefined;
}

/** Takes apart the stderr of a run with `--print-all --time-report` as it arrives. */
export class TraceReader {
  /** Those that have started. */
  readonly passes: TracedPass[] = [];
  /** All else that the binary said. */
  readonly messages: string[] = [];
  private partialLine = '';
  private dump: { readonly passCount: number; readonly lines: string[] } | undefined;
  /** An embedded source can hold blank lines and lines that look like headers. */
  private isInString = false;
  private endsInEscape = false;

  constructor(private readonly shortenLine = (line: string) => line) {}

  /** Returns the dumps that this text completes. */
  read(text: string): Dump[] {
    const dumps: Dump[] = [];
    let start = 0;
    for (let end; (end = this.lineEnd(text, start)) >= 0; start = end + 1) {
      const line = this.partialLine + text.slice(start, end);
      this.partialLine = '';
      const dump = this.dump ? this.readInsideDump(line, this.dump) : this.readBetweenDumps(line);
      if (dump) dumps.push(dump);
    }
    this.partialLine += text.slice(start);
    return dumps;
  }

  /** Keeps last words that no line break follows. */
  end(): void {
    if (!this.dump) this.addMessage(this.partialLine);
  }

  /** -1 if the line goes on in the next piece. In a dump, it includes the line breaks of its strings. */
  private lineEnd(text: string, start: number): number {
    if (!this.dump) return text.indexOf('\n', start);
    let at = this.endsInEscape ? start + 1 : start;
    for (this.endsInEscape = false; at < text.length; at++) {
      const plain = this.isInString ? STRING_TEXT : LINE_TEXT;
      plain.lastIndex = at;
      plain.test(text);
      at = plain.lastIndex;
      if (text[at] === '\n') return at;
      if (text[at] === '"') this.isInString = !this.isInString;
      this.endsInEscape = text[at] === '\\';
    }
    return -1;
  }

  private readInsideDump(line: string, { passCount, lines }: NonNullable<TraceReader['dump']>): Dump | undefined {
    if (line === '' || line === '\r') {
      this.dump = undefined;
      return { passCount, text: `${lines.join('\n')}\n` };
    }
    // A dump shows what a pass has killed as OpNop. An output never has that instruction.
    if (!line.startsWith('OpNop')) lines.push(this.shortenLine(line));
    return undefined;
  }

  private readBetweenDumps(line: string): Dump | undefined {
    const { passes } = this;
    const header = HEADER.exec(line);
    const row = TIME_ROW.exec(line);
    if (header) {
      this.dump = { passCount: passes.length, lines: [] };
      if (header[1]) passes.push({ name: header[1] });
    } else if (row) {
      const milliseconds = Math.round(Number(row[2]) * 1000);
      const running = passes.at(-1);
      if (running && running.milliseconds === undefined) running.milliseconds = milliseconds;
      else return { passCount: passes.push({ name: row[1], milliseconds }) - 1, text: undefined };
    } else if (!TIME_HEADER.test(line)) {
      this.addMessage(line);
    }
    return undefined;
  }

  private addMessage(line: string): void {
    const message = line.trimEnd();
    const isNews = message !== '' && message !== this.messages.at(-1);
    if (isNews && this.messages.length < MAX_MESSAGE_LINES) this.messages.push(message);
  }
}
