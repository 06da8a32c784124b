import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { chooseGpu, gpuTargetsQuery, isSameGpu, showStoredGpu, useChosenGpu } from '../../platform/gpu';
import { ErrorNotice } from '../../ui/Notice';
import { Select } from '../../ui/Select';
import { useMomentGpus } from './state';

/** A target of this machine goes into the settings. Stored results of any other driver can be looked at. */
export function TargetPicker(): ReactNode {
  const { gpu, stored } = useMomentGpus();
  const chosen = useChosenGpu();
  const targets = useQuery(gpuTargetsQuery).data?.targets ?? [];
  const saving = useMutation({ mutationFn: chooseGpu });
  const names = new Set([...targets.map(({ name }) => name), ...(chosen ? [chosen] : [])]);
  const choices = [
    ...[...names].map((name) => ({ text: name, gpu: { name }, choose: () => saving.mutate(name) })),
    ...stored
      .filter((target) => isSameGpu(target, gpu) || !targets.some((here) => isSameGpu(here, target)))
      .map((target) => ({
        text: `${target.name}, stored (${target.driver})`,
        gpu: target,
        choose: () => showStoredGpu(target, chosen),
      })),
  ];
  return (
    <>
      {choices.length > 0 && (
        <Select
          label="Target"
          none={gpu ? undefined : 'Choose a target'}
          choices={choices.map(({ text }) => [text, text])}
          value={choices.find((choice) => isSameGpu(choice.gpu, gpu))?.text}
          onChange={(text) => choices.find((choice) => choice.text === text)?.choose()}
        />
      )}
      {saving.error && <ErrorNotice title="The target could not be saved" message={saving.error.message} />}
    </>
  );
}
