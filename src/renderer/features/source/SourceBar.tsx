import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SourceCosts, SourceLink, SourceOutline } from '../../../main/features/source/models';
import type { Compilation } from '../../../main/store/history/compilation';
import { useSession } from '../../session/store';
import { Select } from '../../ui/Select';
import { formatCount, plural } from '../../ui/format';
import { shortNames } from '../../widgets/source/file-names';

interface Props {
  readonly outline: SourceOutline;
  readonly file: number;
  readonly costs: SourceCosts | undefined;
  readonly link: SourceLink | undefined;
  readonly onPickFile: (file: number) => void;
  /** The buttons that lead through the instructions of the selected line. */
  readonly children: ReactNode;
}

/** Picks the file, and describes it or the selected line. */
export function SourceBar({ outline: { files }, file, costs, link, onPickFile, children }: Props): ReactNode {
  const sought = useSession((state) => state.focus?.line.uid ?? state.selection?.uid);
  const isSelected = useSession((state) => state.selection?.uid === sought);
  const compilation = useSession((state) => state.session.compilation);
  const names = shortNames(files.map(({ name }) => name));

  return (
    <div className="view-toolbar">
      <div className="row grow">
        <FileCode size={14} className="muted" />
        {files.length > 1 ? (
          <Select
            className="source-picker"
            label="Source file"
            title={files[file].name}
            choices={names.map((name, index) => [
              index,
              costs?.hasLines ? `${name} (${formatCount(costs.totals[index].now)})` : name,
            ])}
            value={file}
            onChange={(chosen = file) => onPickFile(chosen)}
          />
        ) : (
          <span className="truncate source-name" title={files[file].name}>
            {names[file]}
          </span>
        )}
        <span className="figure grow truncate" role="status" aria-label="Source line">
          {sought ? describeLink(link, sought, isSelected) : costs && describeFile(costs, file)}
        </span>
        {compilation && <CompiledChip compilation={compilation} />}
      </div>
      {children}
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

function describeLink(link: SourceLink | undefined, sought: number, isSelected: boolean): string {
  if (!link) return `The ${isSelected ? 'selection' : 'step'} has no source line`;
  const { line, isExact, instructions, blocks } = link;
  const index = instructions.indexOf(sought);
  const count = instructions.length === 0 ? 'no instructions' : plural(instructions.length, 'instruction');
  const where = blocks.length > 1 ? ` in ${plural(blocks.length, 'block')}` : '';
  return `${isExact ? 'Line' : 'Near line'} ${line}: ${index < 0 ? '' : `${index + 1} of `}${count}${where}`;
}
