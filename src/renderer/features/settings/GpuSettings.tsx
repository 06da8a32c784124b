import { useQuery } from '@tanstack/react-query';
import { Hourglass } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Settings } from '../../../main/store/settings';
import { gpuTargetsQuery } from '../../platform/gpu';
import { Select } from '../../ui/Select';
import { ToolStatus } from './ToolStatus';

interface Props {
  readonly settings: Settings;
  readonly onChange: (change: (settings: Settings) => Settings) => void;
}

export function GpuSettings({ settings, onChange }: Props): ReactNode {
  const { data, error, isFetching, refetch } = useQuery(gpuTargetsQuery);
  const [name, setName] = useState(settings.gpu);
  const targets = data?.targets ?? [];
  const chosen = targets.find((target) => target.name === name);
  const choose = (gpu = ''): void => {
    setName(gpu);
    onChange((old) => ({ ...old, gpu }));
  };
  const problem =
    error?.message ??
    (data?.advice && `No driver gives statistics. ${data.advice}`) ??
    (name && !chosen ? `This machine has no target of exactly the name ${name}.` : undefined);
  const found = chosen
    ? `${chosen.kind === 'gpu' ? 'In this machine' : 'Needs no GPU'} · ${chosen.driver}`
    : `This machine has ${targets.length === 1 ? 'one target' : `${targets.length} targets`}.`;
  return (
    <section aria-label="GPU">
      <h3 className="section-title">GPU</h3>
      <p className="muted">The target’s driver gives real registers, occupancy and machine code for every pass.</p>
      <div className="setting">
        <label htmlFor="gpu-target">Target</label>
        <Select
          id="gpu-target"
          aria-describedby="gpu-target-status"
          none="None: estimates only"
          choices={[
            ...(name && !chosen ? [[name, name] as const] : []),
            ...targets.map((target) => [target.name, `${target.name} · ${target.description}`] as const),
          ]}
          value={name}
          onChange={choose}
        />
        {isFetching ? (
          <p id="gpu-target-status" className="setting-status">
            <Hourglass size={13} />
            Looking for targets…
          </p>
        ) : (
          <ToolStatus id="gpu-target-status" isUsable={!problem} aria-live="polite">
            <span className="grow">{problem ?? found}</span>
            <button type="button" className="setting-action" onClick={() => void refetch()}>
              Look again
            </button>
          </ToolStatus>
        )}
      </div>
    </section>
  );
}
