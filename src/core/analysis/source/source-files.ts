import { append } from '../../base/maps';
import type { EmbeddedFile } from './embedded';

export interface SourceFile {
  readonly name: string;
  /** Without their line breaks. Undefined if only the name is known. */
  readonly lines: readonly string[] | undefined;
}

export interface SourcePlace {
  /** An index into the list of files. */
  readonly file: number;
  /** From 1, as an editor counts the lines of the text. */
  readonly line: number;
}

/** Lines of one text that a compiler numbers in a row. Each `#line` directive starts another. */
interface Run {
  readonly file: number;
  readonly firstLine: number;
  readonly firstNumber: number;
  readonly length: number;
}

const LINE_DIRECTIVE = /^\s*#\s*(?:line\s+)?(\d+)(?:\s+(?:"(.*)"|(\d+)))?[\s\d]*$/;
const STRING_OR_COMMENT = /"[^"\n]*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
/** In desktop GLSL before 3.30, `#line` gives the number of its own line, and not of the next. */
const OLD_GLSL = /^[ \t]*#[ \t]*version[ \t]+1[1-5]0\b/m;

/** The texts of one compilation. It finds the line that a compiler means by a name and a number. */
export class SourceFiles {
  /** A file that is only named joins the list when it is first located. */
  readonly all: SourceFile[] = [];
  /** The files in which `#line` gives one number to several lines of code, of which the last was taken. */
  readonly ambiguous = new Set<number>();
  private readonly texts: (string | undefined)[] = [];
  /** By the name under which the compiler reports them. */
  private readonly runs = new Map<string, Run[]>();
  /** For each file, its lines without their comments. */
  private readonly code: string[][] = [];

  constructor(files: readonly EmbeddedFile[]) {
    const shift = Number(files.some(({ text }) => OLD_GLSL.test(text ?? '')));
    for (const file of files) if (file.text !== undefined && this.indexOf(file) < 0) this.addText(file, shift);
  }

  /** Every name that the texts have, or that their directives give. */
  get names(): string[] {
    return [...this.runs.keys()];
  }

  /** The text, if `file` has one, tells apart two files of one name. */
  locate(file: EmbeddedFile, number: number): SourcePlace {
    const { name } = file;
    const first = this.all.findIndex((other) => other.name === name);
    const isShared = first !== this.all.findLastIndex((other) => other.name === name);
    const own = isShared ? Math.max(first, this.indexOf(file)) : first;
    const places = (this.runs.get(name) ?? [])
      .filter(({ firstNumber, length }) => number >= firstNumber && number < firstNumber + length)
      .map((run) => ({ file: run.file, line: run.firstLine + number - run.firstNumber }));
    const inOwnText = places.filter((place) => place.file === own);
    const candidates = inOwnText.length > 0 ? inOwnText : places;
    const withCode = candidates.filter((place) => /^\s*[^#\s]/.test(this.code[place.file][place.line - 1]));
    const place = withCode.at(-1) ?? candidates.at(-1);
    if (place && withCode.length > 1) this.ambiguous.add(place.file);
    return place ?? { file: own >= 0 ? own : this.all.push({ name, lines: undefined }) - 1, line: number };
  }

  private indexOf({ name, text }: EmbeddedFile): number {
    return this.all.findIndex((file, index) => file.name === name && this.texts[index] === text);
  }

  private addText({ name, text = '', ignoresDirectives }: EmbeddedFile, shift: number): void {
    const plain = text.replace(/\r\n?/g, '\n').replace(/\n$/, '');
    const file = this.all.push({ name, lines: plain.split('\n') }) - 1;
    const code = plain
      .replace(STRING_OR_COMMENT, (match) => (match.startsWith('"') ? match : match.replace(/[^\n]+/g, ' ')))
      .split('\n');
    this.texts[file] = text;
    this.code[file] = code;

    let names = [name];
    let start = { firstLine: 1, firstNumber: 1 };
    const endRun = (lastLine: number): void => {
      for (const reported of names)
        append(this.runs, reported, { file, ...start, length: lastLine + 1 - start.firstLine });
    };
    code.forEach((line, index) => {
      const directive = LINE_DIRECTIVE.exec(line);
      if (!directive || ignoresDirectives) return;
      endRun(index + 1);
      const [quoted, stringNumber] = [directive.at(2), directive.at(3)];
      if (quoted !== undefined) names = [...new Set([quoted, quoted.replaceAll('\\\\', '\\')])];
      // glslang's messages give GLSL's string number, while its debug info keeps the name.
      else if (stringNumber !== undefined) names = [name, stringNumber];
      start = { firstLine: index + 2, firstNumber: Number(directive[1]) + shift };
    });
    endRun(code.length);
  }
}
