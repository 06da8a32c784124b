import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Syntax } from '../../../main/features/source/models';
import type { CompileReport } from '../../../main/platform/compile-error';
import { plural } from '../../ui/format';
import { shortNames } from '../../widgets/source/file-names';
import { SourceText, type Annotation } from '../../widgets/source/SourceText';

const ICONS = { error: CircleAlert, warning: TriangleAlert, note: Info };

interface Props {
  readonly report: CompileReport;
  readonly syntax: Syntax;
  /** Beside the title. */
  readonly children: ReactNode;
}

/** The compiler's messages, each a link into the text below them. */
export function CompileErrors({ report: { messages, files }, syntax, children }: Props): ReactNode {
  const errors = messages.filter(({ severity }) => severity === 'error');
  // In an object of its own, so that following the same link again scrolls again.
  const [chosen, setChosen] = useState(() => {
    const message = errors.find(({ place }) => place);
    return message && { message, ...message.place! };
  });
  const file = chosen?.file ?? 0;
  const names = shortNames(files.map(({ name }) => name));
  const here = messages.filter(({ place }) => place?.file === file);
  const annotate = (line: number): Annotation => {
    const onLine = here.filter(({ place }) => place!.line === line);
    const shown = onLine.find((message) => message === chosen?.message) ?? onLine.at(0);
    return { state: shown?.severity, remark: shown && `${shown.severity}: ${shown.text}` };
  };
  return (
    <section className="compile-errors fill column" aria-label="Compiler messages">
      <header className="row">
        <strong className="grow problem" role="alert">
          The shader did not compile: {plural(errors.length, 'error')}
        </strong>
        {children}
      </header>
      <ul>
        {messages.map((message, index) => {
          const { severity, text, place } = message;
          const Icon = ICONS[severity];
          const content = (
            <>
              <Icon size={14} aria-label={severity} data-severity={severity} />
              {place && <span className="message-place">{`${names[place.file]}:${place.line}`}</span>}
              <span className="grow">{text}</span>
            </>
          );
          return (
            <li key={index} className="mono">
              {place ? (
                <button
                  type="button"
                  aria-current={message === chosen?.message || undefined}
                  onClick={() => setChosen({ message, ...place })}
                >
                  {content}
                </button>
              ) : (
                <div>{content}</div>
              )}
            </li>
          );
        })}
      </ul>
      <p className="figure truncate compile-file">{files[file].name.replace(/^\.[/\\]/, '')}</p>
      <SourceText
        key={file}
        file={files[file]}
        syntax={syntax}
        annotatedLines={[...new Set(here.map(({ place }) => place!.line))].sort((a, b) => a - b)}
        annotate={annotate}
        current={chosen}
        aria-label={`Text of ${names[file]}`}
      />
    </section>
  );
}
