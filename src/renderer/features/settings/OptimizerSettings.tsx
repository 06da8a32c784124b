import { useMutation, useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Checked } from '../../../main/features/settings/checks';
import type { OptimizerStatus } from '../../../main/toolchains/optimizers/status';
import { api, bodyOf, queryClient } from '../../platform/client';
import { forgetOptimizer } from '../../platform/runs/draft';
import { optimizersQuery, shortHash } from '../../platform/runs/optimizers';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';
import { NewOptimizer } from './NewOptimizer';
import { ToolStatus, WaitingStatus } from './ToolStatus';
import { waitingOf, type Waiting } from './waiting';

type Change = () => Promise<unknown>;

export function OptimizerSettings(): ReactNode {
  const query = useQuery({ ...optimizersQuery, staleTime: 0 });
  const optimizers = query.data;
  const waiting = waitingOf(optimizersQuery.queryKey, query);
  const { mutate, error } = useMutation({
    scope: { id: 'settings' },
    mutationFn: (change: Change) => change(),
    onSuccess: () => void queryClient.invalidateQueries(optimizersQuery),
  });
  return (
    <section aria-label="Optimizers">
      <h3 className="section-title">Optimizers</h3>
      <p className="muted">
        spirv-opt is looked for in the Vulkan SDK and on PATH. {optimizers?.length === 0 && 'None was found. '}A name
        also works as <code>--optimizer NAME</code>.
      </p>
      <ul>
        {optimizers?.map((optimizer) => (
          <OptimizerRow key={optimizer.path} optimizer={optimizer} waiting={waiting} onChange={mutate} />
        ))}
      </ul>
      <NewOptimizer />
      {error && <ErrorNotice title="The optimizer was not saved" message={error.message} />}
    </section>
  );
}

function OptimizerRow({
  optimizer,
  waiting,
  onChange,
}: {
  optimizer: Checked<OptimizerStatus>;
  waiting: Waiting;
  onChange: (change: Change) => void;
}): ReactNode {
  const { path, name = '', origin, build, problem, isWaiting } = optimizer;
  const rename = (typed: string): void => {
    if (typed.trim() !== name) onChange(() => bodyOf(api.optimizers.$put({ json: { path, name: typed } })));
  };
  const remove = async (): Promise<void> => {
    await bodyOf(api.optimizers.$delete({ query: { path } }));
    forgetOptimizer(path);
  };
  return (
    <li className="setting">
      <input
        aria-label={`Name of ${path}`}
        placeholder="No name"
        spellCheck={false}
        defaultValue={name}
        onBlur={({ target }) => rename(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && rename(currentTarget.value)}
      />
      <div className="row">
        <code className="grow truncate" title={path}>
          {path}
        </code>
        {origin === 'the settings' && (
          <IconButton icon={Trash2} label={`Remove ${name || path}`} onClick={() => onChange(remove)} />
        )}
      </div>
      {isWaiting ? (
        <WaitingStatus path={path} {...waiting} />
      ) : (
        <ToolStatus isUsable={Boolean(build)} title={build && `SHA-256 ${build.hash}`}>
          {build ? `From ${origin} · ${build.version} · SHA-256 ${shortHash(build.hash)}` : problem}
        </ToolStatus>
      )}
    </li>
  );
}
