import type { ReactNode } from 'react';
import type { ListRow } from '../../ui/VirtualList';
import { CHANGE_SIGNS } from '../../widgets/code/Tokens';
import { isChange, type CodeLine, type CodeRow as Row } from './rows';

interface Props {
  readonly row: Row;
  readonly attributes: ListRow['props'];
  readonly isBeside: boolean;
  readonly showsRenumbering: boolean;
  readonly search: string;
}

export function CodeRow({ row, attributes, isBeside, showsRenumbering, search }: Props): ReactNode {
  const { before, after } = row;
  const isRenumbered = row.change === 'renumbered';
  const change = !isChange(row, showsRenumbering) ? 'same' : row.change === 'renumbered' ? 'changed' : row.change;
  const half = (line: CodeLine | undefined, own: typeof change): ReactNode => (
    <span className="machine-line" data-change={line ? own : undefined}>
      <span className="machine-number">{(isBeside || line === after) && line?.number}</span>
      <span className="machine-sign">{line && CHANGE_SIGNS[own]}</span>
      <span className="truncate">
        {line && <Text text={line.text} search={search} />}
        {!isBeside && isRenumbered && showsRenumbering && (
          <span className="muted">{`  was ${operandsOf(before!)}`}</span>
        )}
      </span>
    </span>
  );
  const title = isRenumbered ? `${before!.text}\n${after!.text}` : (after ?? before)!.text;
  return (
    <div {...attributes} title={title}>
      {isBeside && half(before, row.change === 'changed' ? 'removed' : change)}
      {isBeside ? half(after, row.change === 'changed' ? 'added' : change) : half(after ?? before, change)}
    </div>
  );
}

function operandsOf({ text }: CodeLine): string {
  return text.replace(/^\s+\S+\s+/, '');
}

function Text({ text, search }: { text: string; search: string }): ReactNode {
  const found = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  if (found >= 0) {
    return (
      <>
        {text.slice(0, found)}
        <mark>{text.slice(found, found + search.length)}</mark>
        {text.slice(found + search.length)}
      </>
    );
  }
  const [head] = /^\s*\S*/.exec(text)!;
  return (
    <>
      <span className={head.endsWith(':') ? 'machine-label' : 'token-opcode'}>{head}</span>
      {text.slice(head.length)}
    </>
  );
}
