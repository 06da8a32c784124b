import { useQuery } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  LANGUAGE_NAMES,
  LANGUAGES,
  STAGE_NAMES,
  STAGES,
  VULKAN_VERSIONS,
  type ShaderLanguage,
} from '../../../core/analysis/source/languages';
import { splitFlagText } from '../../../core/base/flag-text';
import type { CompileOptions } from '../../../main/store/history/compilation';
import { compilersQuery, openSettings } from '../../platform/settings';
import { Button } from '../../ui/Button';
import { Select } from '../../ui/Select';

interface Props {
  readonly language: ShaderLanguage;
  readonly options: CompileOptions;
  readonly onChange: (change: Partial<CompileOptions>) => void;
}

export function CompileForm({ language, options, onChange }: Props): ReactNode {
  const isSlang = language === 'slang';
  const [flagText, setFlagText] = useState(() =>
    (options.compilerFlags ?? []).map((flag) => (/\s|^#/.test(flag) ? `'${flag}'` : flag)).join(' '),
  );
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
      <CompilerLine language={language} options={options} />
      <div className="compile-fields">
        <label>
          Stage
          <Select
            required={!isSlang}
            none={isSlang ? 'From the source' : 'Choose…'}
            choices={STAGE_NAMES.map((stage) => [stage, STAGES[stage].title])}
            value={options.stage}
            onChange={(stage) => onChange({ stage })}
          />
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
          <Select
            choices={VULKAN_VERSIONS.map((version) => [version, version])}
            value={options.vulkan}
            onChange={(vulkan) => onChange({ vulkan })}
          />
        </label>
        {list('defines', 'Defines', 'NAME=VALUE, one a line')}
        {list('includeFolders', 'Include folders', '../common, one a line')}
        <label>
          Language
          <Select
            choices={LANGUAGE_NAMES.map((name) => [name, LANGUAGES[name].title])}
            value={language}
            onChange={(next) => onChange({ language: next, compiler: undefined })}
          />
        </label>
        <label>
          Compiler
          <Select
            none="First installed"
            choices={LANGUAGES[language].compilers.map((name) => [name, name])}
            value={options.compiler}
            onChange={(compiler) => onChange({ compiler, language })}
          />
        </label>
        <label className="compile-flags">
          More compiler flags
          <input
            className="mono"
            spellCheck={false}
            value={flagText}
            onChange={({ target }) => {
              setFlagText(target.value);
              onChange({ compilerFlags: splitFlagText(target.value) });
            }}
          />
        </label>
      </div>
    </section>
  );
}

function CompilerLine({ language, options }: Omit<Props, 'onChange'>): ReactNode {
  const { data, error } = useQuery(compilersQuery);
  const { title, compilers } = LANGUAGES[language];
  const statuses = (options.compiler ? [options.compiler] : compilers).flatMap(
    (name) => data?.find((each) => each.name === name) ?? [],
  );
  const status = statuses.find(({ found, isChosen }) => found ?? isChosen) ?? statuses.at(0);
  const problem = error?.message ?? status?.problem;
  return (
    <div className="row">
      <h3 className="section-title">Compile</h3>
      {problem && <CircleAlert size={14} className="problem" />}
      <span className={problem ? 'grow problem' : 'grow muted truncate'}>
        {problem ?? (status?.found && `${title} with ${status.found.path}`)}
      </span>
      <Button kind="quiet" text="Compilers…" onClick={openSettings} />
    </div>
  );
}
