import './scene.css';
import { Clapperboard, FolderOpen, Save, Trash2, Undo2, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isSceneName } from '../../../core/base/scene-file';
import type { SceneFault } from '../../../core/exec/scenes';
import type { FieldGroup, SceneModel, ValueField } from '../../../main/features/scene/models';
import { api, blobOf } from '../../platform/client';
import { save } from '../../platform/save';
import { toggleSidePanel, useArrangement } from '../../session/arrangement';
import { useSession } from '../../session/store';
import { Button, FileButton } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { Binding } from './Binding';
import { Settings } from './Settings';
import { DropZone, FieldError, TextField } from './controls';
import { useAttempt, useSceneActions, useSceneModel } from './requests';

const SOURCES: Record<ValueField['source'], string> = {
  scene: 'from the scene',
  file: 'from the file',
  default: "the shader's default",
  generated: 'generated',
};

const toggleScene = (): void => toggleSidePanel('scene');

export function SceneButton(): ReactNode {
  const isOpen = useArrangement(({ sidePanel }) => sidePanel === 'scene');
  useCommands('Views', [{ title: 'Show or hide the scene', run: toggleScene }]);
  return (
    <Button
      kind="quiet"
      icon={Clapperboard}
      text="Scene"
      title="Textures, buffers and values by name"
      aria-expanded={isOpen}
      onClick={toggleScene}
    />
  );
}

/** What the session's shader runs on. */
export function ScenePanel(): ReactNode {
  const { id, fileName } = useSession((state) => state.session);
  const { data: model, error: failure } = useSceneModel();
  const actions = useSceneActions();
  const { isBusy, error, attempt } = useAttempt();
  const load = (files: File[]): void =>
    void attempt(() =>
      files.some(({ name }) => isSceneName(name))
        ? actions.load(files)
        : Promise.reject(
            new Error('That is no scene, which is a .json or .zip file. Drop an image or a buffer on its binding.'),
          ),
    );
  const download = async (): Promise<void> => {
    const archive = await blobOf(api['scene-archives'][':id'].$post({ param: { id: String(id) }, json: {} }));
    save(archive, `${fileName}.scene.zip`);
  };
  return (
    <DropZone className="scene column" role="region" aria-label="Scene" aria-busy={isBusy} onFiles={load}>
      <header className="row">
        <h2 className="section-title grow">Scene</h2>
        <FileButton icon={FolderOpen} text="Load…" multiple onChoose={load} />
        <IconButton icon={Save} label="Save the scene with its files" onClick={() => void attempt(download)} />
        <IconButton
          icon={Undo2}
          label="Undo the last change"
          disabled={!model?.canUndo}
          onClick={() => void attempt(actions.undo)}
        />
        <IconButton
          icon={Trash2}
          label="Clear the scene"
          disabled={model?.revision === '' && !failure}
          onClick={() => void attempt(actions.clear)}
        />
        <IconButton icon={X} label="Close the scene" onClick={toggleScene} />
      </header>
      {error && <ErrorNotice title="The scene stays as it was" message={error} />}
      {failure ? (
        <ErrorNotice title="The scene cannot be shown" message={failure.message} />
      ) : model ? (
        <Fields model={model} />
      ) : (
        <EmptyState>Loading the scene</EmptyState>
      )}
    </DropZone>
  );
}

function Fields({ model }: { model: SceneModel }): ReactNode {
  return (
    <>
      <div className="scene-groups">
        {model.faults.map((fault, index) => (
          <Fault key={`${fault.section} ${fault.name} ${index}`} {...fault} />
        ))}
        <Section title="Picture">
          <Settings model={model} />
        </Section>
        {model.groups.map((group) => (
          <Group key={`${group.place} ${group.title}`} {...group} />
        ))}
      </div>
      <ByName />
    </>
  );
}

function Section({ title, note, children }: { title: string; note?: string; children: ReactNode }): ReactNode {
  return (
    <details open>
      <summary>
        {title} {note && <span className="muted">{note}</span>}
      </summary>
      {children}
    </details>
  );
}

function Group({ title, place, bindings, values, isCut }: FieldGroup): ReactNode {
  const { edit } = useSceneActions();
  const generated = values.filter(({ source }) => source === 'generated').length;
  const share =
    generated > 0 && (generated < values.length ? `${generated} of ${values.length} generated` : 'generated');
  return (
    <Section title={title} note={[place, share].filter(Boolean).join(' · ')}>
      {bindings.map((binding) => (
        <Binding key={binding.name} binding={binding} />
      ))}
      {values.map(({ name, label, type, text, source }, index) => (
        <TextField
          key={`${name} ${index}`}
          {...{ name, label, text }}
          hint={`${type}, ${SOURCES[source]}`}
          placeholder={`${type}, ${SOURCES[source]}`}
          isGiven={source === 'scene'}
          onCommit={(typed) => edit({ kind: 'set', name, text: typed })}
        />
      ))}
      {isCut && <p className="scene-note muted">It has more, which can be set by name below.</p>}
    </Section>
  );
}

/** An entry that the shader has no place for, as after an edit of its source. */
function Fault({ section, name, message }: SceneFault): ReactNode {
  const { edit } = useSceneActions();
  const { error, attempt } = useAttempt();
  return (
    <div className="scene-fault row">
      <FieldError message={error ?? message} />
      <Button
        text="Remove"
        aria-label={`Remove ${name}`}
        onClick={() => void attempt(() => edit({ kind: 'remove', section, name }))}
      />
    </div>
  );
}

/** For what has no field: a whole struct, one component, or an element far into an array. */
function ByName(): ReactNode {
  const { edit } = useSceneActions();
  const [text, setText] = useState('');
  const { error, attempt } = useAttempt();
  const send = async (): Promise<void> => {
    const [, name, value] = /^\s*([^=\s][^=]*)=(.*)$/.exec(text) ?? [];
    if (!name) throw new Error('Write a name, = and its value.');
    await edit({ kind: 'set', name: name.trim(), text: value });
    setText('');
  };
  return (
    <div className="scene-by-name">
      <input
        className="mono"
        aria-label="Set by name"
        aria-invalid={error !== undefined}
        placeholder="Set by name: lights[2].colour = 1, 0, 0"
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && void attempt(send)}
      />
      <FieldError message={error} />
    </div>
  );
}
