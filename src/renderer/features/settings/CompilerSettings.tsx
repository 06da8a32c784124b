import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Settings } from '../../../main/store/settings';
import { compilersQuery } from '../../platform/settings';
import { ToolStatus, WaitingStatus } from './ToolStatus';
import { waitingOf } from './waiting';

interface Props {
  readonly settings: Settings;
  readonly onChange: (change: (settings: Settings) => Settings) => void;
}

export function CompilerSettings({ settings, onChange }: Props): ReactNode {
  const compilers = useQuery(compilersQuery);
  const waiting = waitingOf(compilersQuery.queryKey, compilers);
  return (
    <section aria-label="Compilers">
      <h3 className="section-title">Compilers</h3>
      <p className="muted">Without a path, a compiler is looked for on PATH and then in the Vulkan SDK.</p>
      {compilers.data?.map(({ name, language, found, problem, isWaiting }) => {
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
            {isWaiting && found ? (
              <WaitingStatus id={`compiler-${name}-status`} path={found.path} {...waiting} />
            ) : (
              <ToolStatus id={`compiler-${name}-status`} isUsable={Boolean(found)} aria-live="polite">
                {found ? [`From ${found.origin}`, found.version].filter(Boolean).join(' · ') : problem}
              </ToolStatus>
            )}
          </div>
        );
      })}
    </section>
  );
}
