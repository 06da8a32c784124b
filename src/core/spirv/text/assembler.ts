import { DEFAULT_MAX_ID_BOUND } from '../../base/limits';
import { HEADER_WORDS, HeaderWord, MAGIC, Version } from '../binary';
import { Op } from '../generated/enums';
import { lowestVersion } from '../lowest-version';
import { parseTargetEnv } from '../target-env';
import { IdTable } from './id-table';
import { InstructionParser } from './instruction-parser';
import { Lexer } from './lexer';

export interface AssembleOptions {
  /** Decides the version. Without it, the version is the lowest that the header comment and the module allow. */
  readonly targetEnv?: string;
  /** Gives %12 the id 12. */
  readonly preserveNumericIds?: boolean;
  /** Preserves numeric ids if a raw word may be one, as in the text of an instruction that is newer than the grammar. */
  readonly keepRawIds?: boolean;
  /** Refuses what spirv-as lets through: an id that is undefined or defined twice, and a function without its end. */
  readonly strict?: boolean;
}

export interface Assembly {
  readonly words: Uint32Array;
  /** By name, without the %. */
  readonly ids: ReadonlyMap<string, number>;
  /** The line on which each instruction starts, from 1. */
  readonly lines: readonly number[];
}

/** Reads the syntax of spirv-as. A fault is an InputError with its line and column. */
export function assemble(source: string, options: AssembleOptions = {}): Assembly {
  return assembleText(withLineFeeds(source), options, new Set());
}

function assembleText(text: string, options: AssembleOptions, rawIds: ReadonlySet<number>): Assembly {
  const { targetEnv, preserveNumericIds = false, strict } = options;
  const env = targetEnv === undefined ? undefined : parseTargetEnv(targetEnv);
  const lexer = new Lexer(text);
  const header = text.slice(0, lexer.start);
  const leastVersion = env?.version ?? headerVersion(header, lexer);
  const table = new IdTable(lexer, preserveNumericIds, rawIds);
  const output = new Array<number>(HEADER_WORDS).fill(0);
  const parser = new InstructionParser(lexer, table, output);
  const lines: number[] = [];
  let insideFunction = false;
  for (let at = HEADER_WORDS; lexer.token;) {
    const { line } = lexer;
    parser.parse();
    for (; at < output.length; at += output[at] >>> 16) {
      lines.push(line);
      const op: Op = output[at] & 0xffff;
      if (op === Op.Function || op === Op.FunctionEnd) insideFunction = op === Op.Function;
    }
  }
  if (options.keepRawIds && rawIds.size === 0 && parser.rawNumbers.size > 0) {
    const bound = Number(/;[ \t]*Bound:[ \t]*(\d+)/.exec(header)?.[1] ?? DEFAULT_MAX_ID_BOUND);
    const ids = new Set([...parser.rawNumbers].filter((number) => number > 0 && number < bound));
    if (ids.size > 0) return assembleText(text, { ...options, preserveNumericIds: true }, ids);
  }
  if (strict && insideFunction) throw lexer.expected('OpFunctionEnd');
  if (strict) table.checkDefinitions();

  const words = new Uint32Array(output);
  words[HeaderWord.Magic] = MAGIC;
  words[HeaderWord.Bound] = table.bound;
  words[HeaderWord.Version] = env ? leastVersion : Math.max(leastVersion, lowestVersion(words));
  let ids: Assembly['ids'] | undefined;
  return {
    words,
    lines,
    // Few callers ask, and a large module's map is costly.
    get ids(): Assembly['ids'] {
      return (ids ??= table.toMap());
    },
  };
}

/**
 * Saving a file with CRLF changes the line breaks inside its strings too, and this undoes it. Where only some lines
 * end in CRLF, those inside strings are the shader source's own.
 */
function withLineFeeds(text: string): string {
  return /(?<!\r)\n/.test(text) ? text : text.replaceAll('\r\n', '\n');
}

function headerVersion(leadingComments: string, lexer: Lexer): Version {
  const match = /;[ \t]*Version:[ \t]*(\d{1,3})\.(\d{1,3})[ \t]*$/m.exec(leadingComments);
  if (!match) return Version.V1_0;
  const [, major, minor] = match;
  const version: Version = Number(major) * 0x10000 + Number(minor) * 0x100;
  if (version >= Version.V1_0 && version <= Version.V1_6) return version;
  throw lexer.error(`SPIR-V ${major}.${minor} is not supported, only 1.0 to 1.6`, match.index);
}
