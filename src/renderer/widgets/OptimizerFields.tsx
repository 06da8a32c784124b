import { useQuery } from '@tanstack/react-query';
import { Settings2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSetup } from '../platform/queries';
import { openSettings } from '../platform/settings';
import { IconButton } from '../ui/IconButton';
import { BUILT_IN } from '../platform/runs/draft';
import { optimizersQuery, optimizerTitle } from '../platform/runs/optimizers';

interface Props {
  readonly label: string;
  /** BUILT_IN, or a path. */
  readonly value: string;
  readonly onChange: (value: string) => void;
}

export function OptimizerSelect({ label, value, onChange }: Props): ReactNode {
  const { version } = useSetup();
  const { data: optimizers = [], isPending } = useQuery(optimizersQuery);
  const isListed = value === BUILT_IN || optimizers.some(({ path }) => path === value);
  return (
    <label className="row optimizer-select">
      {label}
      <select className="truncate" value={value} onChange={({ target }) => onChange(target.value)}>
        <option value={BUILT_IN}>{optimizerTitle({ name: BUILT_IN, version })}</option>
        {optimizers.map(({ path, name, build, isWaiting }) => (
          <option key={path} value={path} disabled={!build}>
            {build ? optimizerTitle({ name, version: build.version }) : isWaiting ? 'No answer yet' : 'Not usable'} ·{' '}
            {path}
          </option>
        ))}
        {!isListed && (
          <option value={value} disabled>
            {isPending ? value : `Not found · ${value}`}
          </option>
        )}
      </select>
    </label>
  );
}

export function ManageOptimizersButton(): ReactNode {
  return <IconButton icon={Settings2} label="Add or remove optimizers" onClick={openSettings} />;
}

/** In seconds. Empty for the default. */
export function TimeLimitField({ value, onChange }: Omit<Props, 'label'>): ReactNode {
  return (
    <label className="row time-limit" title="How long one run of an external optimizer may take">
      Time limit
      <input
        inputMode="decimal"
        placeholder={String(useSetup().timeLimitSeconds)}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      s
    </label>
  );
}
