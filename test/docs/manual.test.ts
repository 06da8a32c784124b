import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packageRoot } from '../../src/main/platform/paths';

const MAX_WORDS = 14_000;

const read = (page: string) => readFileSync(join(packageRoot, page), 'utf8');
const prose = (page: string) => read(page).replace(/^```.*?^```/gms, '');
const docs = readdirSync(join(packageRoot, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const linksOf = (page: string) => [...prose(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);

/** As GitHub derives them from the headings. */
function anchorsOf(page: string) {
  const headings = prose(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(page: string, link: string) {
  const [path, anchor = ''] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(packageRoot, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

describe('the manual', () => {
  it.each(['README.md', 'CHANGELOG.md', ...docs])('has no broken link in %s', (page) => {
    expect(linksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
  });

  it('tells a broken link from a sound one', () => {
    const links = ['running.md#what-same-needs', '#modules', 'running.md#modules', '#nothing', 'nothing.md'];
    expect(links.map((link) => resolves('docs/limits.md', link))).toEqual([true, true, false, false, false]);
  });

  it('is listed whole in the README', () => {
    expect(linksOf('README.md')).toEqual(expect.arrayContaining(docs));
  });

  it(`has at most ${MAX_WORDS} words`, () => {
    const words = ['README.md', ...docs].flatMap((page) => read(page).match(/\S+/g)!);
    expect(words.length).toBeLessThanOrEqual(MAX_WORDS);
  });
});
