import { useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import type { SourceOutline } from '../../../main/features/source/models';
import { useMarking } from '../../session/marks';
import { useSession } from '../../session/store';
import { ErrorNotice, Note } from '../../ui/Notice';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { SourceText } from '../../widgets/source/SourceText';
import { costsQuery, linkQuery, outlineQuery, textQuery } from '../../widgets/source/queries';
import { costAnnotation, CostHeading } from './LineCosts';
import { NoSource } from './NoSource';
import { SourceBar } from './SourceBar';

const FAILURE = 'The source could not be loaded';

export function SourceView(): ReactNode {
  const sessionId = useSession((state) => state.session.id);
  const { data: outline, error } = useQuery(outlineQuery(sessionId));
  if (!outline) return error && <ErrorNotice title={FAILURE} message={error.message} />;
  return outline.files.length > 0 ? <LinkedSource outline={outline} /> : <NoSource />;
}

function LinkedSource({ outline }: { outline: SourceOutline }): ReactNode {
  const moment = useSession((state) => state.moment);
  const selection = useSession((state) => state.selection);
  const select = useSession((state) => state.select);
  const attention = useSession((state) => state.attention);
  const soughtUid = useSession((state) => state.focus?.line.uid ?? state.selection?.uid);
  const linking = useQuery(linkQuery(moment, soughtUid));
  const link = (soughtUid ? linking.data : undefined) ?? undefined;
  useMarking(link);

  // A new selection or step brings its file and line into view. Going through the passes leaves both to the user.
  const [place, setPlace] = useState({ file: outline.mainFile, attention: undefined as typeof attention });
  if (link && !linking.isPlaceholderData && place.attention !== attention) setPlace({ file: link.file, attention });
  const { file } = place;
  const line = link?.file === file ? link.line : undefined;
  const current = useMemo(() => (line ? { line, attention: place.attention } : undefined), [line, place.attention]);

  const { data: text, error: textError } = useQuery(textQuery(moment.sessionId, file));
  const { data: latestCosts, error: costsError, isPlaceholderData } = useQuery(costsQuery(moment, file));
  const costs = latestCosts?.file === file ? latestCosts : undefined;
  const lines = useMemo(() => costs?.lines ?? [], [costs]);
  const byLine = useMemo(() => new Map(lines.map((cost) => [cost.line, cost])), [lines]);
  const highest = lines.reduce((most, { now, input }) => Math.max(most, now, input), 1);

  const goToLine = (direction: 1 | -1): void => {
    const from = lines.find(({ uid }) => uid === selection?.uid)?.line ?? line;
    const ahead = lines.filter((cost) => from === undefined || (cost.line - from) * direction > 0);
    const next = ahead.at(direction > 0 ? 0 : -1);
    if (next) select(next.uid);
  };
  const goToInstruction = (direction: 1 | -1): void => {
    if (!link?.instructions.length) return;
    const { instructions } = link;
    const index = instructions.indexOf(soughtUid!);
    select(instructions.at(index < 0 ? Math.min(direction, 0) : (index + direction) % instructions.length)!);
  };

  const frame = useRef<HTMLDivElement>(null);
  const isDisabled = !link?.instructions.length;
  const previous = {
    title: 'Previous instruction of the line',
    keys: ['Shift+Enter'],
    isDisabled,
    run: () => goToInstruction(-1),
  };
  const next = { title: 'Next instruction of the line', keys: ['Enter'], isDisabled, run: () => goToInstruction(1) };
  useCommands(
    'Source',
    [
      { title: 'Previous line with code', keys: ['ArrowUp'], run: () => goToLine(-1) },
      { title: 'Next line with code', keys: ['ArrowDown'], run: () => goToLine(1) },
      previous,
      next,
    ],
    frame,
  );

  const error = textError ?? costsError ?? linking.error;
  const { name, isAmbiguous } = outline.files[file];
  return (
    <>
      <SourceBar
        outline={outline}
        file={file}
        costs={latestCosts}
        link={link}
        onPickFile={(picked) => setPlace({ file: picked, attention })}
      >
        <CommandButton icon={ChevronLeft} command={previous} />
        <CommandButton icon={ChevronRight} command={next} />
      </SourceBar>
      {error && <ErrorNotice title={FAILURE} message={error.message} />}
      {text && !text.lines && <Note>The module names {name || 'this file'}, but does not hold its text.</Note>}
      {isAmbiguous && (
        <Note>#line gives several lines of this file the same number. Their instructions are shown on the last.</Note>
      )}
      {costs && !costs.hasLines && (
        <Note>
          {costs.totals.some(({ input }) => input > 0)
            ? 'The module no longer tells lines, so the costs are known only for the input.'
            : 'The module holds source, but does not tell which line an instruction came from.'}
        </Note>
      )}
      <div ref={frame} className="source-frame fill column">
        {text && costs && (
          <SourceText
            key={file}
            file={text}
            syntax={outline.syntax}
            annotatedLines={[...byLine.keys()]}
            annotate={(number) => costAnnotation(byLine.get(number), highest, costs.hasLines, select)}
            current={current}
            startLine={lines.at(0)?.line}
            heading={<CostHeading />}
            aria-label="Source text"
            data-pass={isPlaceholderData ? undefined : moment.pass}
          />
        )}
      </div>
    </>
  );
}
