import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { gpuTargetsQuery } from '../../platform/gpu';
import { Select } from '../../ui/Select';

interface Props {
  /** Empty for none. */
  readonly value: string;
  readonly onChange: (value: string) => void;
}

/** The target whose driver also compiles each module. */
export function GpuField({ value, onChange }: Props): ReactNode {
  const { data } = useQuery(gpuTargetsQuery);
  const choices = (data?.targets ?? []).map(({ name }) => [name, name] as const);
  if (value && !choices.some(([name]) => name === value)) choices.push([value, data ? `Not found · ${value}` : value]);
  return (
    <label className="row gpu-field" title={data?.advice ?? "Also get this target's real figures, which takes longer"}>
      GPU
      <Select
        className="truncate"
        none="None"
        choices={choices}
        value={value}
        onChange={(next = '') => onChange(next)}
      />
    </label>
  );
}
