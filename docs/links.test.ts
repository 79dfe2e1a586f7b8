import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const project = join(import.meta.dirname, '..');
const manual = readdirSync(import.meta.dirname).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));

const prose = (page) => readFileSync(join(project, page), 'utf8').replaceAll(/^```.*?^```$/gms, '');

const links = (text) => [...text.replaceAll(/`[^`\n]*`/g, '').matchAll(/\]\(([^)\s]+)\)/g)].map((match) => match[1]);

/** As GitHub makes them, except that a repeated heading gets no number. */
const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(project, target)) && (anchor === undefined || anchors(target).includes(anchor));
}

test('every link within the project leads to a file and a heading', () => {
  const broken = ['README.md', 'CONTRIBUTING.md', ...manual].flatMap((page) =>
    links(prose(page))
      .filter((link) => !/^https?:/.test(link) && !leadsSomewhere(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README’s table names every page once', () => {
  const table = prose('README.md').match(/^\| .*/gm);
  expect(table.flatMap(links).toSorted()).toEqual(manual.toSorted());
});
