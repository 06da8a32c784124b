import { FolderOpen, Plus } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode, type SubmitEvent } from 'react';
import type { AdditionEvent } from '../../../main/features/settings/optimizer-routes';
import { api, bodyOf, queryClient } from '../../platform/client';
import { useSetup } from '../../platform/queries';
import { optimizersQuery } from '../../platform/runs/optimizers';
import { follow, useWork } from '../../platform/work';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';
import { WaitingStatus } from './ToolStatus';

export function NewOptimizer(): ReactNode {
  const { host } = useSetup();
  const [name, setName] = useState('');
  const [path, setPath] = useState('');
  const field = useRef<HTMLInputElement>(null);
  const { status, error, start, cancel } = useWork<never, unknown>(undefined);
  const isWaiting = status === 'running';
  useEffect(() => cancel, [cancel]);
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    void start(async (task) => {
      await follow<AdditionEvent>(api.optimizers.$post({ json: { path, name } }), task);
      setName('');
      setPath('');
      void queryClient.invalidateQueries(optimizersQuery);
    });
  };
  const stopWaiting = (): void => {
    cancel();
    field.current?.focus();
  };
  const pick = async (): Promise<void> => {
    setPath((await bodyOf(api.optimizers.pick.$post())).path ?? path);
    field.current?.focus();
  };
  return (
    <>
      <form className="setting" aria-label="Add an optimizer" onSubmit={add}>
        <input
          aria-label="Name"
          placeholder="Name"
          spellCheck={false}
          readOnly={isWaiting}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <div className="row">
          <input
            ref={field}
            className="mono grow"
            aria-label="Path"
            placeholder="The path of another spirv-opt"
            spellCheck={false}
            required
            readOnly={isWaiting}
            value={path}
            onChange={({ target }) => setPath(target.value)}
          />
          {host === 'desktop' && (
            <IconButton icon={FolderOpen} label="Browse…" disabled={isWaiting} onClick={() => void pick()} />
          )}
          <Button type="submit" icon={Plus} text="Add" aria-disabled={isWaiting} />
        </div>
        {isWaiting && <WaitingStatus path={path} onPress={stopWaiting} />}
      </form>
      {error && <ErrorNotice title="The optimizer was not added" message={error.message} />}
    </>
  );
}
