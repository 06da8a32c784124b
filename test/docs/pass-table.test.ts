import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Pass } from '../../src/core/passes/utils/pass';
import { parsePipeline, PRESET_FLAGS } from '../../src/core/pipeline/pipelines';
import { PASSES } from '../../src/core/pipeline/table';
import { packageRoot } from '../../src/main/platform/paths';

function flagOf({ name, aliases = [], parameter }: Pass) {
  const argument = parameter && (parameter.isRequired ? `=${parameter.placeholder}` : `[=${parameter.placeholder}]`);
  return `\`--${name}${argument ?? ''}\`${aliases.map((alias) => ` (\`--${alias}\`)`).join('')}`;
}

function groupOf(pass: Pass) {
  const presets = PRESET_FLAGS.filter((flag) => parsePipeline([flag]).some((entry) => entry.pass === pass));
  return presets.length > 0 ? `In ${presets.map((flag) => `\`${flag}\``).join(' and ')}` : 'On request';
}

it('docs/passes.md lists the pass table', async () => {
  const path = join(packageRoot, 'docs/passes.md');
  const [before, , after] = readFileSync(path, 'utf8').split(/(?<=-u`\. -->\n)|(?=<!-- End of)/);
  const lists = [...new Set(PASSES.map(groupOf))].map((group) =>
    [
      `- **${group}:**`,
      ...PASSES.filter((pass) => groupOf(pass) === group)
        .map(flagOf)
        .sort(),
    ]
      .join('\n  ')
      .replace(/(?<=[`)])\n/g, ',\n'),
  );
  await expect(`${before}\n${lists.join('\n')}\n\n${after}`).toMatchFileSnapshot(path);
});
