import { FileUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { DEFAULT_SEED } from '../../../core/exec/resources/input';
import { BUILT_IN_MESHES, CULL_MODES } from '../../../core/exec/resources/draw';
import type { SceneModel } from '../../../main/features/scene/models';
import { FileButton } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { Select } from '../../ui/Select';
import { choicesOf } from './Binding';
import { DropZone, FieldError, TextField } from './controls';
import { useAttempt, useSceneActions } from './requests';

interface RowProps {
  readonly label: string;
  readonly onFiles?: (files: File[]) => Promise<void>;
  readonly accept?: string;
  /** `attempt` shows a failure in the row. */
  readonly children: (attempt: (work: () => Promise<void>) => void) => ReactNode;
}

function Row({ label, onFiles, accept, children }: RowProps): ReactNode {
  const { isBusy, error, attempt } = useAttempt();
  const take = onFiles && ((files: File[]): void => void attempt(() => onFiles(files)));
  return (
    <DropZone className="scene-field" role="group" aria-label={label} aria-busy={isBusy} onFiles={take}>
      <span>{label}</span>
      <div className="row">
        {children((work) => void attempt(work))}
        {take && (
          <FileButton icon={FileUp} text="File…" accept={accept} multiple={accept !== undefined} onChoose={take} />
        )}
      </div>
      <FieldError message={error} />
    </DropZone>
  );
}

function DrawSettings({ otherStage: stage, otherFile, mesh, cull }: NonNullable<SceneModel['draw']>): ReactNode {
  const { edit, setStage, setMesh } = useSceneActions();
  const builtIn = BUILT_IN_MESHES.find((name) => name === mesh);
  const ofFile = mesh === undefined || builtIn ? [] : [['file', mesh] as const];
  return (
    <>
      <Row label={stage === 'vertex' ? 'Vertex shader' : 'Fragment shader'} onFiles={(files) => setStage(stage, files)}>
        {(attempt) => (
          <>
            <span className={otherFile ? 'scene-content grow' : 'scene-content grow muted'} title={otherFile}>
              {otherFile ?? 'None'}
            </span>
            {otherFile && (
              <IconButton
                icon={X}
                label={`Remove the ${stage} shader`}
                onClick={() => attempt(() => edit({ kind: 'no-stage', stage }))}
              />
            )}
          </>
        )}
      </Row>
      {(stage === 'fragment' || (otherFile ?? mesh)) && (
        <>
          <Row label="Mesh" accept=".glb,.gltf,.bin" onFiles={setMesh}>
            {(attempt) => (
              <Select
                label="Mesh"
                none="automatic"
                choices={[...choicesOf(BUILT_IN_MESHES), ...ofFile]}
                value={mesh === undefined ? undefined : (builtIn ?? 'file')}
                onChange={(chosen) => chosen !== 'file' && attempt(() => edit({ kind: 'mesh', mesh: chosen }))}
              />
            )}
          </Row>
          <Row label="Cull">
            {(attempt) => (
              <Select
                label="Cull"
                none="default"
                choices={choicesOf(CULL_MODES)}
                value={cull}
                onChange={(chosen) => attempt(() => edit({ kind: 'cull', cull: chosen }))}
              />
            )}
          </Row>
        </>
      )}
    </>
  );
}

/** What belongs to no variable of the shader. */
export function Settings({ model: { size, seed, entry, entries, draw } }: { model: SceneModel }): ReactNode {
  const { edit } = useSceneActions();
  return (
    <>
      {entries.length > 1 && (
        <Row label="Entry point">
          {(attempt) => (
            <Select
              label="Entry point"
              choices={entries.map((name) => [name, name])}
              value={entry}
              onChange={(name) => attempt(() => edit({ kind: 'entry', name: name! }))}
            />
          )}
        </Row>
      )}
      <TextField
        label="Size"
        hint="The picture's width and height"
        text={size?.join('×') ?? ''}
        placeholder="automatic"
        isGiven={size !== undefined}
        onCommit={(text) => edit({ kind: 'size', text })}
      />
      <TextField
        label="Seed"
        hint="All that is generated follows from it"
        text={String(seed)}
        isGiven={seed !== DEFAULT_SEED}
        onCommit={(text) => edit({ kind: 'seed', text })}
      />
      {draw && <DrawSettings {...draw} />}
    </>
  );
}
