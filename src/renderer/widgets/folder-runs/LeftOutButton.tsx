import { FileX, TriangleAlert } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { LeftOut } from '../../../main/platform/left-out';
import { Button } from '../../ui/Button';
import { Popup } from '../../ui/Popup';
import { formatCount, plural } from '../../ui/format';

function countOf(groups: readonly LeftOut[]): string {
  const part = (noun: string, ofFolders: boolean): string[] => {
    const sum = groups.reduce((all, { isFolder, count }) => all + (isFolder === ofFolders ? count : 0), 0);
    return sum > 0 ? [plural(sum, noun)] : [];
  };
  return [...part('file', false), ...part('folder', true)].join(' and ');
}

/** Says how much a scan passed over, and opens the reasons and the names. */
export function LeftOutButton({ groups }: { groups: readonly LeftOut[] }): ReactNode {
  const doubtful = groups.reduce((sum, { isDoubtful, count }) => sum + (isDoubtful ? count : 0), 0);
  const text = `Left out ${countOf(groups)}${doubtful > 0 ? `; ${formatCount(doubtful)} may hold a module` : ''}`;
  return (
    <span className="left-out-button" data-doubtful={doubtful > 0}>
      <Popover.Root>
        <Popover.Trigger asChild>
          <Button kind="quiet" icon={doubtful > 0 ? TriangleAlert : FileX} text={text} />
        </Popover.Trigger>
        <Popup className="left-out" label="What was left out" side="top" align="end">
          {groups.map((group) => (
            <details key={group.reason} open={group.isDoubtful}>
              <summary>
                <strong>{countOf([group])}:</strong> {group.description}
              </summary>
              <ul className="mono">
                {group.paths.map((path) => (
                  <li key={path}>{path}</li>
                ))}
                {group.count > group.paths.length && <li>and {formatCount(group.count - group.paths.length)} more</li>}
              </ul>
            </details>
          ))}
        </Popup>
      </Popover.Root>
    </span>
  );
}
