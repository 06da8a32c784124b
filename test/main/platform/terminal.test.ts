import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { assemble } from '../../../src/core';
import { writeOutput } from '../../../src/main/platform/io';
import { printJson, printReport } from '../../../src/main/platform/terminal';
import { VALID_TEXT, workspace } from '../../support/spirscope';

const STEERING = '\x1b]0;title\x07\x9b2J\rgone';
const ESCAPED = String.raw`\x1b]0;title\x07\x9b2J\x0dgone`;
const CONTROL = /[^\P{Cc}\n]/u;
const TEXT = VALID_TEXT.replace('"main"', `"${STEERING}"`);

/** What reaches a stream that is a terminal. */
function shownOn(stream: NodeJS.WriteStream, print: () => void) {
  const { isTTY } = stream;
  stream.isTTY = true;
  onTestFinished(() => void (stream.isTTY = isTTY));
  const write = vi.spyOn(stream, 'write').mockReturnValue(true);
  try {
    print();
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

describe('a terminal', () => {
  test('gets listings and reports with their control characters spelt out', () => {
    expect(shownOn(process.stdout, () => writeOutput('-', `${STEERING}\r\n\t`))).toBe(`${ESCAPED}\r\n\t`);
    expect(shownOn(process.stderr, () => printReport(STEERING))).toBe(ESCAPED);
  });

  test('gets JSON that has none, and means the same', () => {
    const json = shownOn(process.stdout, () => printJson(STEERING));
    expect(json).not.toMatch(CONTROL);
    expect(JSON.parse(json)).toBe(STEERING);
  });

  test('gets no binary', () => {
    expect(() => shownOn(process.stdout, () => writeOutput('-', assemble(TEXT)))).toThrow('stdout is a terminal');
  });
});

test('a pipe gets the exact text', () => {
  expect(workspace().succeed('dis -', TEXT).text).toContain(STEERING);
});

// Windows allows no control character in a file's name.
test.skipIf(process.platform === 'win32')('names and strings stay text in messages, tables and differences', () => {
  const name = `${STEERING}.spvasm`;
  const { run } = workspace({ [name]: TEXT, [`bad${name}`]: TEXT.replace('GLCompute %main', 'GLCompute %fn') });
  run(['record', name]);
  for (const args of [['sessions'], ['val', `bad${name}`], ['diff', name, 'in.spv']]) {
    const { text, stderr } = run(args);
    expect(text + stderr).toContain(ESCAPED);
    expect(text + stderr).not.toMatch(CONTROL);
  }
});
