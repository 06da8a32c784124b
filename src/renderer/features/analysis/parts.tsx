import type { ReactNode } from 'react';
import type { Place, Step } from '../../../core/tools/report/model/types';
import { useSession } from '../../session/store';

export function sourceOf({ source }: Place): string | undefined {
  return source && `${source.file.split(/[/\\]/).at(-1)}:${source.line}`;
}

export function Link({ uid, children }: { uid: number; children: ReactNode }): ReactNode {
  const select = useSession((state) => state.select);
  return (
    <button type="button" className="place-link mono" onClick={() => select(uid)}>
      {children}
    </button>
  );
}

export function PlaceLink({ place }: { place: Place }): ReactNode {
  const name = place.name?.replace(/^%(?=\d+$)/, '') ?? place.resultId;
  return (
    <>
      <Link uid={place.uid}>{name === undefined ? place.opcode : `${place.opcode} %${name}`}</Link>{' '}
      <span className="muted">{sourceOf(place) ?? (place.function && `in ${place.function}`)}</span>
    </>
  );
}

/** From an effect back to its cause. */
export function Chain({ steps }: { steps: readonly Step[] }): ReactNode {
  return (
    <ol className="chain">
      {steps.map(({ place, note }, index) => (
        <li key={index}>
          <PlaceLink place={place} /> {note}
        </li>
      ))}
    </ol>
  );
}

interface TableProps {
  readonly title: string;
  /** A heading that ends in `#` is of a column of numbers. */
  readonly headings: readonly string[];
  readonly rows: readonly (readonly ReactNode[])[];
}

/** A short table under a heading; nothing if it has no rows. */
export function Table({ title, headings, rows }: TableProps): ReactNode {
  const isNumeric = (column: number): true | undefined => headings[column].endsWith('#') || undefined;
  return (
    rows.length > 0 && (
      <table className="facts">
        <caption>{title}</caption>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={column} data-numeric={isNumeric(column)}>
                {heading.replace(/#$/, '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} data-numeric={isNumeric(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    )
  );
}
