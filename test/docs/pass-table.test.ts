import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Pass } from '../../src/core/passes/utils/pass';
import { parsePipeline, PRESET_FLAGS } from '../../src/core/pipeline/pipelines';
import { PASSES } from '../../src/core/pipeline/table';
import { packageRoot } from '../../src/main/platform/paths';

function row(pass: Pass) {
  const { name, aliases = [], parameter, description } = pass;
  const argument = parameter && (parameter.isRequired ? `=${parameter.placeholder}` : `[=${parameter.placeholder}]`);
  const presets = PRESET_FLAGS.filter((flag) => parsePipeline([flag]).some((entry) => entry.pass === pass));
  const others = aliases.map((alias) => ` Also \`--${alias}\`.`).join('');
  return `| \`--${name}${argument ?? ''}\` | ${presets.map((flag) => `\`${flag}\``).join(' ')} | ${description}${others} |`;
}

it('docs/passes.md lists the pass table', async () => {
  const path = join(packageRoot, 'docs/passes.md');
  const [before, , after] = readFileSync(path, 'utf8').split(/(?<=-u`\. -->\n)|(?=<!-- End of)/);
  const table = ['| Flag | In | Does |', '| --- | --- | --- |', ...PASSES.map(row)].join('\n');
  await expect(`${before}\n${table}\n\n${after}`).toMatchFileSnapshot(path);
});
