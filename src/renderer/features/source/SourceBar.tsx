import { ChevronLeft, ChevronRight, FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Compilation } from '../../../main/store/history/compilation';
import type { SourceCosts, SourceLink, SourceOutline } from '../../../main/features/source/models';
import { useSession } from '../../session/store';
import { formatCount, plural } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import { shortNames } from '../../widgets/source/file-names';

interface Props {
  readonly outline: SourceOutline;
  readonly file: number;
  readonly costs: SourceCosts | undefined;
  readonly link: SourceLink | undefined;
  readonly onPickFile: (file: number) => void;
  readonly onStep: (direction: 1 | -1) => void;
}

/** Picks the file, and leads through the instructions of the selected line. */
export function SourceBar({ outline: { files }, file, costs, link, onPickFile, onStep }: Props): ReactNode {
  const selected = useSession((state) => state.selection?.uid);
  const compilation = useSession((state) => state.session.compilation);
  const names = shortNames(files.map(({ name }) => name));
  const isStuck = !link?.instructions.length;
  return (
    <div className="view-toolbar">
      <div className="row grow">
        <FileCode size={14} className="muted" />
        {files.length > 1 ? (
          <select
            className="source-picker"
            aria-label="Source file"
            title={files[file].name}
            value={file}
            onChange={({ target }) => onPickFile(Number(target.value))}
          >
            {names.map((name, index) => (
              <option key={index} value={index}>
                {costs?.hasLines ? `${name} (${formatCount(costs.totals[index].now)})` : name}
              </option>
            ))}
          </select>
        ) : (
          <span className="truncate source-name" title={files[file].name}>
            {names[file]}
          </span>
        )}
        <span className="figure grow truncate" role="status" aria-label="Source line">
          {selected ? describeLink(link, selected) : costs && describeFile(costs, file)}
        </span>
        {compilation && <CompiledChip compilation={compilation} />}
      </div>
      <IconButton
        icon={ChevronLeft}
        label="Previous instruction of the line"
        shortcut="Shift+Enter"
        disabled={isStuck}
        onClick={() => onStep(-1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next instruction of the line"
        shortcut="Enter"
        disabled={isStuck}
        onClick={() => onStep(1)}
      />
    </div>
  );
}

function CompiledChip({ compilation: { command, version, options } }: { compilation: Compilation }): ReactNode {
  return (
    <span className="chip" title={`${command.join(' ')}\n${version}`}>
      {[shortNames([command[0]])[0], options.stage].filter(Boolean).join(' · ')}
    </span>
  );
}

function describeFile({ hasLines, totals, lines }: SourceCosts, file: number): string {
  if (!hasLines) return '';
  const gone = lines.filter(({ now }) => now === 0).length;
  return plural(totals[file].now, 'instruction') + (gone > 0 ? ` · ${plural(gone, 'line')} optimized away` : '');
}

function describeLink(link: SourceLink | undefined, selected: number): string {
  if (!link) return 'The selection has no source line';
  const { line, isExact, instructions, blocks } = link;
  const index = instructions.indexOf(selected);
  const count = instructions.length === 0 ? 'no instructions' : plural(instructions.length, 'instruction');
  const where = blocks.length > 1 ? ` in ${plural(blocks.length, 'block')}` : '';
  return `${isExact ? 'Line' : 'Near line'} ${line}: ${index < 0 ? '' : `${index + 1} of `}${count}${where}`;
}
