import { InputError } from '../../base/errors';

const TAB = 9;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const PERCENT = 37;
const OPEN = 40;
const CLOSE = 41;
const COMMA = 44;
const SEMICOLON = 59;
const EQUALS = 61;
const BACKSLASH = 92;

const MAX_QUOTED_LENGTH = 40;

function isSpace(code: number): boolean {
  return code === SPACE || code === LINE_FEED || code === TAB || code === CARRIAGE_RETURN;
}

function isPunctuation(code: number): boolean {
  return code === EQUALS || code === OPEN || code === CLOSE || code === COMMA;
}

/** A piece of the input that is safe to put in a one-line message. */
export function quoted(text: string): string {
  const shown = text
    .slice(0, MAX_QUOTED_LENGTH)
    .replace(/(?! )[\p{C}\p{Z}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
  return `'${shown}${text.length > MAX_QUOTED_LENGTH ? '...' : ''}'`;
}

export function textError(text: string, offset: number, cause: string): InputError {
  const before = text.slice(0, offset);
  let line = 1;
  for (let at = before.indexOf('\n'); at >= 0; at = before.indexOf('\n', at + 1)) line++;
  return new InputError(`line ${line}, column ${offset - before.lastIndexOf('\n')}: ${cause}`);
}

/** Splits assembly text into tokens, and stands on one at a time. */
export class Lexer {
  /** Empty at the end of the text. A string keeps its quotes and escapes; one that never ends is a lone quote. */
  token = '';
  /** The offset and the line of the token. */
  start = 0;
  line = 1;
  /** Where the token before this one ended. */
  previousEnd = 0;
  private end = 0;
  /** The offset and the line of the next token. */
  private nextStart = 0;
  private nextLine = 1;

  constructor(readonly text: string) {
    this.skipBlanks(0);
    this.advance();
  }

  /** Moves on, and returns the token that it leaves. */
  advance(): string {
    const left = this.token;
    this.previousEnd = this.end;
    this.start = this.nextStart;
    this.line = this.nextLine;
    this.end = this.tokenEnd(this.start);
    this.token = this.text.slice(this.start, this.end);
    this.skipBlanks(this.end);
    return left;
  }

  /** Whether the token is the id of `%id =`. */
  atResult(): boolean {
    return this.token.charCodeAt(0) === PERCENT && this.text.charCodeAt(this.nextStart) === EQUALS;
  }

  /** Enumerants such as OpenCL start with "Op" too, but go on in lower case. */
  atOpcode(): boolean {
    const { token } = this;
    return token[0] === 'O' && token[1] === 'p' && token[2] >= 'A' && token[2] <= 'Z';
  }

  /** Line breaks mean nothing: an instruction runs until the next one starts. */
  atOperand(): boolean {
    return this.token !== '' && !this.atResult() && !this.atOpcode();
  }

  error(cause: string, offset = this.start): InputError {
    return textError(this.text, offset, cause);
  }

  expected(what: string): InputError {
    if (this.token === '') return this.error(`the text is truncated: expected ${what}`, this.previousEnd);
    return this.error(`expected ${what}, found ${quoted(this.token)}`);
  }

  private tokenEnd(start: number): number {
    const { text } = this;
    const first = text.charCodeAt(start);
    if (first === QUOTE) return this.stringEnd(start);
    if (isPunctuation(first)) return start + 1;
    let at = start;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= EQUALS && (isSpace(code) || code === SEMICOLON || isPunctuation(code))) break;
    }
    return at;
  }

  private stringEnd(start: number): number {
    const { text } = this;
    for (let at = start + 1; at < text.length; at++) {
      let code = text.charCodeAt(at);
      if (code === QUOTE) return at + 1;
      if (code === BACKSLASH) code = text.charCodeAt(++at);
      if (code === LINE_FEED) this.nextLine++;
    }
    return start + 1;
  }

  private skipBlanks(from: number): void {
    const { text } = this;
    let at = from;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === SEMICOLON) {
        const lineEnd = text.indexOf('\n', at);
        at = lineEnd < 0 ? text.length : lineEnd;
      } else if (isSpace(code)) {
        if (code === LINE_FEED) this.nextLine++;
        at++;
      } else break;
    }
    this.nextStart = at;
  }
}
