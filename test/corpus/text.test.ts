import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseModule } from '../../src/core/ir/parse';
import { loadWords } from '../../src/core/spirv/loading/load';
import { HeaderWord, writeBinary } from '../../src/core/spirv/binary';
import { lowestVersion } from '../../src/core/spirv/lowest-version';
import { assemble } from '../../src/core/spirv/text/assembler';
import { disassemble } from '../../src/core/spirv/text/disassembler';
import { expectSameText, expectSameWords, spirvAs, spirvDis } from '../core/spirv/support';
import { corpusModules, corpusSample, hasCorpus, type CorpusModule } from '../support/corpus';
import { hasTool, runTool } from '../support/tools';

function forEachOf(
  modules: CorpusModule[],
  check: (module: CorpusModule & { bytes: Buffer; words: Uint32Array }) => void,
) {
  for (const module of modules) {
    const bytes = readFileSync(module.path);
    check({ ...module, bytes, words: loadWords(bytes, { targetEnv: module.targetEnv }).words });
  }
}

const isText = (name: string) => name.endsWith('.spvasm');

describe.skipIf(!hasCorpus)('the corpus', () => {
  test('comes out of the IR byte for byte', () => {
    forEachOf(corpusModules(), ({ name, bytes, words }) => {
      const written = Buffer.from(writeBinary(parseModule(words).toWords()));
      expect(written.equals(isText(name) ? writeBinary(words) : bytes), name).toBe(true);
    });
  });

  test('comes back from text with the same version and instructions', () => {
    forEachOf(corpusModules(), ({ name, words }) => {
      const text = disassemble(words, { rawIds: true });
      const again = assemble(text, { preserveNumericIds: true }).words;
      // The text does not carry the generator, nor a bound that is above the highest id.
      again.set(words.subarray(HeaderWord.Generator, HeaderWord.Schema), HeaderWord.Generator);
      expectSameWords(again, words, name);
    });
  });

  describe.skipIf(!['spirv-as', 'spirv-dis', 'spirv-val'].every(hasTool))('beside SPIRV-Tools', () => {
    test('is printed and assembled alike', () => {
      forEachOf(corpusSample(), ({ name, bytes, words, targetEnv }) => {
        if (isText(name)) expectSameWords(words, spirvAs(bytes.toString(), '--target-env', targetEnv), name);
        const text = disassemble(words);
        expectSameText(text, spirvDis(words), name);
        expectSameWords(assemble(text, { targetEnv }).words, spirvAs(text, '--target-env', targetEnv), name);
      });
    });

    test('stays valid at the version that text without a header gets', () => {
      const complaints: string[] = [];
      forEachOf(corpusSample(), ({ name, words, targetEnv, validatorFlags }) => {
        const version: number = lowestVersion(words);
        if (version === words[HeaderWord.Version]) return;
        const lowered = words.with(HeaderWord.Version, version);
        const { status, stderr } = runTool('spirv-val', ['--target-env', targetEnv, ...validatorFlags, '-'], lowered);
        if (status !== 0) complaints.push(`${name}: ${stderr}`);
      });
      expect(complaints).toEqual([]);
    });
  });
});
