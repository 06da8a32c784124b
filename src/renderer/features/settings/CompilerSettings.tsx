import { useQuery } from '@tanstack/react-query';
import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Settings } from '../../../main/store/settings';
import { compilersQuery } from '../../platform/settings';

interface Props {
  readonly settings: Settings;
  readonly onChange: (change: (settings: Settings) => Settings) => void;
}

export function CompilerSettings({ settings, onChange }: Props): ReactNode {
  const { data: compilers } = useQuery(compilersQuery);
  return (
    <section aria-label="Compilers">
      <h3 className="section-title">Compilers</h3>
      <p className="muted">Without a path, a compiler is looked for on PATH and then in the Vulkan SDK.</p>
      {compilers?.map(({ name, language, found, problem }) => {
        const save = (path: string): void => {
          if (path !== settings.compilers[name])
            onChange((old) => ({ ...old, compilers: { ...old.compilers, [name]: path } }));
        };
        return (
          <div key={name} className="setting">
            <label htmlFor={`compiler-${name}`}>
              {name} <span className="muted">{language}</span>
            </label>
            <input
              id={`compiler-${name}`}
              className="mono"
              spellCheck={false}
              aria-describedby={`compiler-${name}-status`}
              placeholder={found?.path ?? 'The full path of the program'}
              defaultValue={settings.compilers[name]}
              onBlur={({ target }) => save(target.value)}
              onKeyDown={({ key, currentTarget }) => key === 'Enter' && save(currentTarget.value)}
            />
            <p id={`compiler-${name}-status`} className="setting-status" data-found={Boolean(found)} aria-live="polite">
              {found ? <CircleCheck size={13} /> : <CircleAlert size={13} />}
              {found ? [`From ${found.origin}`, found.version].filter(Boolean).join(' · ') : problem}
            </p>
          </div>
        );
      })}
    </section>
  );
}
