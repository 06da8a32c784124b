import { stripVTControlCharacters } from 'node:util';
import type { PlacedMessage } from '../../platform/compile-error';

export interface CompilerMessage extends Omit<PlacedMessage, 'place'> {
  /** As the compiler names and numbers it. */
  readonly origin?: { readonly name: string; readonly line: number };
}

const SEVERITY = String.raw`(?:fatal |internal )?(?<severity>error|warning|note)`;
const FORMATS = [
  // glslang
  String.raw`${SEVERITY}: (?<name>.+?):(?<line>\d+):(?:\d+:)? (?<text>.*)`,
  // DXC
  String.raw`(?<name>\S.*?):(?<line>\d+):(?:\d+:)? ${SEVERITY}: (?<text>.*)`,
  // Slang's one-line form
  String.raw`(?<name>\S.*?)?\((?<line>\d+)(?:, ?\d+)?\): ${SEVERITY}(?: \d+)?: (?<text>.*)`,
  // Any of them without a place, and the first line of Slang's long form
  String.raw`${SEVERITY}(?:\[\w+\])?: (?<text>.*)`,
].map((format) => new RegExp(`^${format}$`, 'i'));

/** In Slang's long form, the place has a line of its own, and the carets below the quoted source have a label. */
const PLACE_LINE = /^\s*(?:-->|---|╭╼) (.+?):(\d+):\d+$/;
const LABEL_LINE = /^\s*[|│]\s+[\^━]+ (.+)$/;
/** What glslang says only because it has already said something else. */
const AFTERMATH = /^(?:\d+ compilation errors|'' : compilation terminated)/;
const UNPARSED_ENTRY_POINT = /^Linking \w+(?: \w+)? stage: Missing entry point/;

/** The messages in the output of glslang, DXC or slangc. The source that they quote is left out. */
export function parseMessages(output: string): CompilerMessage[] {
  const messages: CompilerMessage[] = [];
  for (const line of stripVTControlCharacters(output).split(/\r?\n/)) {
    const last = messages.at(-1);
    const [place, label] = [PLACE_LINE.exec(line), LABEL_LINE.exec(line)];
    if (last && place) {
      messages[messages.length - 1] = { origin: { name: place[1], line: Number(place[2]) }, ...last };
    } else if (last && label) {
      messages[messages.length - 1] = { ...last, text: `${last.text}: ${label[1]}` };
    } else {
      messages.push(...messageOn(line));
    }
  }
  const wasParsed = !messages.some(({ text }) => AFTERMATH.test(text));
  const causes = messages.filter(
    ({ text }) => !AFTERMATH.test(text) && (wasParsed || !UNPARSED_ENTRY_POINT.test(text)),
  );
  return causes.length > 0 ? causes : messages;
}

function messageOn(line: string): CompilerMessage[] {
  const groups: Partial<Record<string, string>> | undefined = FORMATS.map((format) => format.exec(line)).find(
    Boolean,
  )?.groups;
  if (!groups) return [];
  const severity = groups.severity!.toLowerCase() as CompilerMessage['severity'];
  const origin = groups.name && Number(groups.line) > 0 && { name: groups.name, line: Number(groups.line) };
  return [{ severity, text: groups.text!.trim(), ...(origin && { origin }) }];
}

export function formatMessage({ severity, text, origin }: CompilerMessage): string {
  return `${origin ? `${origin.name}:${origin.line}: ` : ''}${severity}: ${text}`;
}
