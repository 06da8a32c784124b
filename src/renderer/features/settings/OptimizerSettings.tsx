import { useMutation, useQuery } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, FolderOpen, Plus, Trash2 } from 'lucide-react';
import { useRef, useState, type ReactNode, type SubmitEvent } from 'react';
import type { OptimizerStatus } from '../../../main/toolchains/optimizers/status';
import { api, bodyOf, queryClient } from '../../platform/client';
import { useSetup } from '../../platform/queries';
import { forgetOptimizer } from '../../platform/runs/draft';
import { optimizersQuery, shortHash } from '../../platform/runs/optimizers';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';

type Change = () => Promise<unknown>;

export function OptimizerSettings(): ReactNode {
  const { data: optimizers } = useQuery({ ...optimizersQuery, staleTime: 0 });
  const { mutate, error } = useMutation({
    scope: { id: 'settings' },
    mutationFn: (change: Change) => change(),
    onSuccess: () => queryClient.invalidateQueries(optimizersQuery),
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
          <OptimizerRow key={optimizer.path} optimizer={optimizer} onChange={mutate} />
        ))}
      </ul>
      <NewOptimizer onChange={mutate} />
      {error && <ErrorNotice title="The optimizer was not saved" message={error.message} />}
    </section>
  );
}

function OptimizerRow({
  optimizer,
  onChange,
}: {
  optimizer: OptimizerStatus;
  onChange: (change: Change) => void;
}): ReactNode {
  const { path, name = '', origin, build, problem } = optimizer;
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
      <p className="setting-status" data-found={Boolean(build)} title={build && `SHA-256 ${build.hash}`}>
        {build ? <CircleCheck size={13} /> : <CircleAlert size={13} />}
        {build ? `From ${origin} · ${build.version} · SHA-256 ${shortHash(build.hash)}` : problem}
      </p>
    </li>
  );
}

function NewOptimizer({ onChange }: { onChange: (change: Change) => void }): ReactNode {
  const { host } = useSetup();
  const [name, setName] = useState('');
  const [path, setPath] = useState('');
  const field = useRef<HTMLInputElement>(null);
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    onChange(async () => {
      await bodyOf(api.optimizers.$put({ json: { path, name } }));
      setName('');
      setPath('');
    });
  };
  const pick = async (): Promise<void> => {
    setPath((await bodyOf(api.optimizers.pick.$post())).path ?? path);
    field.current?.focus();
  };
  return (
    <form className="setting" aria-label="Add an optimizer" onSubmit={add}>
      <input
        aria-label="Name"
        placeholder="Name"
        spellCheck={false}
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
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
        {host === 'desktop' && <IconButton icon={FolderOpen} label="Browse…" onClick={() => void pick()} />}
        <Button type="submit" icon={Plus} text="Add" />
      </div>
    </form>
  );
}
