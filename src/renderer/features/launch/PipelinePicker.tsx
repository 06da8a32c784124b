import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { BUILT_IN, CUSTOM, passesOf, useDraft, withPass } from '../../platform/runs/draft';
import { useCatalog } from '../../platform/runs/optimizers';
import { Button } from '../../ui/Button';
import { plural } from '../../ui/format';
import { PassCatalog } from './PassCatalog';
import { PassList } from './PassList';

const PURPOSES: Readonly<Partial<Record<string, string>>> = {
  '-O': 'For performance',
  '-Os': 'For size',
  '--legalize-hlsl': 'For HLSL',
};

export function PipelinePicker(): ReactNode {
  const draft = useDraft();
  const { presets, passes: known } = useCatalog(draft.optimizer);
  const preset = presets.find(({ flag }) => flag === draft.preset);
  const passes = preset ? passesOf(preset.passFlags) : draft.passes;
  const editCopy = (options: readonly string[]): void => {
    useDraft.setState({
      preset: CUSTOM,
      passes: passes.filter(({ name }) => !known.find((pass) => pass.name === name)?.lacksFlag),
      otherFlags: [draft.otherFlags, ...options.filter((flag) => !draft.otherFlags.includes(flag))].join(' ').trim(),
    });
  };
  // The optimizer has not answered, so what its preset runs is not known.
  if (!preset && draft.preset !== CUSTOM) return null;
  const choices = [
    ...presets.map(({ flag }) => ({ value: flag, title: flag, purpose: PURPOSES[flag] })),
    { value: CUSTOM, title: 'Custom', purpose: 'Your own passes' },
  ];
  return (
    <>
      <div className="presets" role="radiogroup" aria-label="Pipeline">
        {choices.map(({ value, title, purpose }) => (
          <label key={value} className="preset">
            <input
              type="radio"
              name="preset"
              aria-label={title}
              checked={draft.preset === value}
              onChange={() => useDraft.setState({ preset: value })}
            />
            <strong>{title}</strong>
            <span className="muted truncate">{purpose}</span>
          </label>
        ))}
      </div>
      <div className="pass-columns fill">
        {!preset && <PassCatalog onAdd={(name) => useDraft.setState({ passes: withPass(passes, name) })} />}
        <section>
          <div className="row">
            <h3 className="section-title grow">{plural(passes.length, 'pass', 'passes')}, in order</h3>
            {preset ? (
              <Button kind="quiet" icon={Pencil} text="Edit a copy" onClick={() => editCopy(preset.options)} />
            ) : (
              <Button
                kind="quiet"
                text="Clear"
                disabled={passes.length === 0}
                onClick={() => useDraft.setState({ passes: [] })}
              />
            )}
          </div>
          <PassList
            key={draft.preset}
            passes={passes}
            onChange={preset ? undefined : (edited) => useDraft.setState({ passes: edited })}
          />
        </section>
      </div>
      <Options />
    </>
  );
}

function Options(): ReactNode {
  const { optimizer, targetEnv, skipsValidation, otherFlags } = useDraft();
  const targetEnvs = new Set([...useCatalog(optimizer).targetEnvs, ...(targetEnv ? [targetEnv] : [])]);
  return (
    <div className="run-options">
      <label className="row">
        Target environment
        <select value={targetEnv} onChange={({ target }) => useDraft.setState({ targetEnv: target.value })}>
          <option value="">{optimizer === BUILT_IN ? 'From the module' : 'Not given'}</option>
          {[...targetEnvs].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <label className="row">
        <input
          type="checkbox"
          checked={skipsValidation}
          onChange={({ target }) => useDraft.setState({ skipsValidation: target.checked })}
        />
        Skip validation
      </label>
      <label className="row grow">
        Other flags
        <input
          className="mono grow"
          placeholder="--preserve-bindings"
          spellCheck={false}
          value={otherFlags}
          onChange={({ target }) => useDraft.setState({ otherFlags: target.value })}
        />
      </label>
    </div>
  );
}
