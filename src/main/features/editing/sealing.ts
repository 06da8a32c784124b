// Text from a module may be anyone's. So it is compiled among the files that the module holds, and reaches no other.
import { InputError } from '../../../core/base/errors';
import type { HeldFile } from './held-source';

const CONTINUATION = /\\(?:\r\n?|\n)/g;
/** The two directives that can name a file. A comment may stand anywhere after the #. */
const NAMING_DIRECTIVE = /#[^\w\r\n]*(?:include|line)\b|#[^\w\r\n]*\/\*[^]*?\*\/[^\w\r\n]*(?:include|line)\b/;
const PLAIN_INCLUDE = /#[ \t]*include[ \t]*["<]([^"<>\r\n]*)[">]/g;
const PLAIN_LINE = /#[ \t]*line\b/g;

/** The text and the files that it may include, under names for one folder. Every line keeps its number. */
export function sealed(text: string, files: readonly HeldFile[]): { text: string; files: HeldFile[] } {
  const paths = files.map(({ name }) => `/${plainPath(name)}`);
  const bases = paths.map((path) => path.replace(/^.*\//s, ''));
  // The number keeps a name apart from the others, and from those of Windows's devices.
  const names = bases.map((base, index) => `${index + 1}-${base.replace(/[^\w.-]/g, '_').slice(-100)}`);
  const rewritten = (given: string): string => {
    const withoutLines = given.replace(PLAIN_LINE, '#pragma line');
    if (NAMING_DIRECTIVE.test(withoutLines.replace(PLAIN_INCLUDE, ';').replace(CONTINUATION, '')))
      throw new InputError('this text may include only files that its module holds: write each as #include "NAME"');
    return withoutLines.replace(PLAIN_INCLUDE, (_, name: string) => {
      const index = paths.findIndex((path) => path.endsWith(`/${plainPath(name)}`));
      return index < 0
        ? '#error the module does not hold the file that is included here'
        : `#include "${names[index]}"`;
    });
  };
  return {
    text: rewritten(text),
    files: files.map((file, index) => ({ name: names[index], text: rewritten(file.text) })),
  };
}

function plainPath(name: string): string {
  return name.replaceAll('\\', '/').replace(/^(?:.*\/)?\.\.\/|^(?:\.?\/)+/s, '');
}
