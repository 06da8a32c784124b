import { useQuery } from '@tanstack/react-query';
import { groups } from 'd3';
import { useMemo, useState, type ReactNode } from 'react';
import type { RemarkView } from '../../../main/features/replay/models';
import { viewQuery, views } from '../../platform/queries';
import { useSession } from '../../session/store';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { VirtualList } from '../../ui/VirtualList';
import { formatCount } from '../../ui/format';
import { Reason } from '../../widgets/code/Reason';

function textOf({ rule, reason }: RemarkView): string {
  return `${rule} ${reason.map((part) => (typeof part === 'string' ? part : part.text)).join('')}`.toLowerCase();
}

/** What one pass declined to do, grouped by rule. */
export function Remarks({ pass }: { pass: number }): ReactNode {
  const sessionId = useSession((state) => state.session.id);
  const select = useSession((state) => state.select);
  const [text, setText] = useState('');
  const [chosenRule, setChosenRule] = useState<string>();
  const [current, setCurrent] = useState<RemarkView>();
  const { data, error } = useQuery(viewQuery('remarks', views.remarks, { sessionId, pass }, {}));
  const byRule = useMemo(() => {
    const matches = data?.filter((remark) => textOf(remark).includes(text.trim().toLowerCase())) ?? [];
    return groups(matches, ({ rule }) => rule).sort((a, b) => b[1].length - a[1].length);
  }, [data, text]);
  if (error) return <ErrorNotice title="The remarks could not be loaded" message={error.message} />;
  if (!data) return null;
  if (data.length === 0) return <EmptyState>This pass declined nothing that it gave a reason for.</EmptyState>;

  const choices = [['All rules', byRule.flatMap(([, remarks]) => remarks)] as const, ...byRule];
  const chosen = byRule.findIndex(([rule]) => rule === chosenRule) + 1;
  const listed = choices[chosen][1];
  const choose = (remark: RemarkView | undefined): void => {
    setCurrent(remark);
    if (remark) select(remark.subject);
  };
  return (
    <div className="dock-body fill">
      <div className="dock-column fill column remark-rules">
        <div className="list-filters row">
          <input
            className="grow"
            aria-label="Filter the remarks"
            placeholder="Filter by word or id…"
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </div>
        <VirtualList
          label="Rules"
          count={choices.length}
          current={chosen}
          onChoose={(index) => setChosenRule(choices[index][0])}
        >
          {(rows) =>
            rows.map(({ index, props }) => (
              <div key={index} {...props} className="row">
                <span className="rule-name grow truncate">{choices[index][0]}</span>
                <span className="figure">{formatCount(choices[index][1].length)}</span>
              </div>
            ))
          }
        </VirtualList>
      </div>
      <div className="dock-column fill column">
        <VirtualList
          label="Remarks"
          count={listed.length}
          current={current ? listed.indexOf(current) : -1}
          onChoose={(index) => choose(listed.at(index))}
        >
          {(rows) =>
            rows.map(({ index, props }) => (
              <div key={index} {...props} className="row">
                <span className="grow truncate">
                  <Reason sentence={listed[index].reason} isInList />
                </span>
                <span className="figure">{listed[index].rule}</span>
              </div>
            ))
          }
        </VirtualList>
      </div>
    </div>
  );
}
