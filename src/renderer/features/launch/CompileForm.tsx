import { useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { STAGE_NAMES, STAGES, VULKAN_VERSIONS, type ShaderLanguage } from '../../../core/analysis/source/languages';
import type { CompileOptions } from '../../../main/store/history/compilation';
import { compilersQuery, openSettings } from '../../platform/settings';

interface Props {
  readonly language: ShaderLanguage;
  readonly options: CompileOptions;
  readonly onChange: (change: Partial<CompileOptions>) => void;
}

export function CompileForm({ language, options, onChange }: Props): ReactNode {
  const isSlang = language === 'slang';
  const list = (key: 'defines' | 'includeFolders', label: string, placeholder: string): ReactNode => (
    <label className="compile-list">
      {label}
      <textarea
        className="mono"
        rows={2}
        wrap="off"
        spellCheck={false}
        placeholder={placeholder}
        value={options[key].join('\n')}
        onChange={({ target }) => onChange({ [key]: target.value.split('\n') })}
      />
    </label>
  );
  return (
    <section className="compile-form" aria-label="Compile">
      <CompilerLine language={language} />
      <div className="compile-fields">
        <label>
          Stage
          <select
            required={!isSlang}
            value={options.stage ?? ''}
            onChange={({ target }) => onChange({ stage: STAGE_NAMES.find((stage) => stage === target.value) })}
          >
            <option value="">{isSlang ? 'From the source' : 'Choose…'}</option>
            {STAGE_NAMES.map((stage) => (
              <option key={stage} value={stage}>
                {STAGES[stage].title}
              </option>
            ))}
          </select>
        </label>
        <label>
          Entry point
          <input
            className="mono"
            spellCheck={false}
            placeholder={isSlang && !options.stage ? 'all' : 'main'}
            value={options.entryPoint ?? ''}
            onChange={({ target }) => onChange({ entryPoint: target.value })}
          />
        </label>
        <label>
          Vulkan
          <select
            value={options.vulkan}
            onChange={({ target }) => onChange({ vulkan: VULKAN_VERSIONS[target.selectedIndex] })}
          >
            {VULKAN_VERSIONS.map((version) => (
              <option key={version}>{version}</option>
            ))}
          </select>
        </label>
        {list('defines', 'Defines', 'NAME=VALUE, one a line')}
        {list('includeFolders', 'Include folders', '../common, one a line')}
      </div>
    </section>
  );
}

function CompilerLine({ language }: Pick<Props, 'language'>): ReactNode {
  const { data, error } = useQuery(compilersQuery);
  const status = data?.find((compiler) => compiler.language.toLowerCase() === language);
  const problem = error?.message ?? status?.problem;
  return (
    <div className="row">
      <h3 className="section-title">Compile</h3>
      {problem && <CircleAlert size={14} className="problem" />}
      <span className={problem ? 'grow problem' : 'grow muted truncate'}>
        {problem ?? (status?.found && `${status.language} with ${status.found.path}`)}
      </span>
      <button type="button" className="button quiet" onClick={openSettings}>
        Compilers…
      </button>
    </div>
  );
}
