import { useQuery } from '@tanstack/react-query';
import { FileUp, Image, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { ADDRESS_MODES, COMPARISONS, FILTERS } from '../../../core/exec/textures/sampler';
import type { Edit } from '../../../main/features/scene/edits';
import type { BindingField } from '../../../main/features/scene/models';
import { bodyOf } from '../../platform/client';
import { useSession } from '../../session/store';
import { FileButton } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { Select } from '../../ui/Select';
import { DropZone, FieldError } from './controls';
import { scenes, useAttempt, useSceneActions } from './requests';

const IMAGE_FILES = '.png,.jpg,.jpeg,.exr,.ktx2,.dds';

export function choicesOf<Value extends string>(values: readonly Value[]): [Value, string][] {
  return values.map((value) => [value, value.replaceAll('-', ' ')]);
}

function Thumbnail({ name, imageKey }: Pick<BindingField, 'name' | 'imageKey'>): ReactNode {
  const id = useSession((state) => String(state.session.id));
  const canvas = useRef<HTMLCanvasElement>(null);
  const { data } = useQuery({
    queryKey: ['scene thumbnail', id, name, imageKey],
    queryFn: () => bodyOf(scenes.thumbnail.$get({ param: { id }, query: { name } })),
  });
  useEffect(() => {
    if (data)
      canvas.current
        ?.getContext('2d')
        ?.putImageData(new ImageData(Uint8ClampedArray.from(data.bytes), data.width), 0, 0);
  }, [data]);
  return <canvas ref={canvas} width={data?.width} height={data?.height} />;
}

/** A descriptor with its file and its settings. A buffer's group has its name already. */
export function Binding({ binding }: { binding: BindingField }): ReactNode {
  const { name, label, type, takes, isBound, content, imageKey, isSrgb, sampler } = binding;
  const actions = useSceneActions();
  const { isBusy, error, attempt } = useAttempt();
  const take = (files: File[]): void => void attempt(() => actions.bind(name, files));
  const edit = (change: Edit): void => void attempt(() => actions.edit(change));
  const setSampler = (settings: NonNullable<BindingField['sampler']>): void =>
    edit({ kind: 'bind', name, sampler: settings });
  const isImage = takes === 'image';
  const state = isBusy
    ? 'Loading…'
    : (content ?? (isImage ? 'Generated. Drop an image here' : takes && 'Drop a file of raw bytes here'));
  return (
    <DropZone
      className="scene-binding"
      role="group"
      aria-label={`Binding ${label}`}
      aria-busy={isBusy}
      onFiles={takes && take}
    >
      <div className="row">
        {isImage && (
          <span className="scene-thumbnail" aria-hidden>
            {imageKey ? <Thumbnail name={name} imageKey={imageKey} /> : <Image size={16} />}
          </span>
        )}
        <div className="grow">
          {takes !== 'bytes' && (
            <p className="scene-name">
              <span className="mono">{label}</span> <span className="muted">{type}</span>
            </p>
          )}
          {state && (
            <p className={content ? 'scene-content' : 'scene-content muted'} title={state}>
              {state}
            </p>
          )}
        </div>
        {takes && (
          <FileButton
            icon={FileUp}
            text="File…"
            accept={isImage ? IMAGE_FILES : undefined}
            multiple={isImage}
            onChoose={take}
          />
        )}
        {isBound && <IconButton icon={X} label={`Unbind ${label}`} onClick={() => edit({ kind: 'unbind', name })} />}
      </div>
      {(content ?? !takes) && (sampler !== undefined || isSrgb !== undefined) && (
        <div className="scene-settings">
          {isSrgb !== undefined && (
            <label title="Decode its colours from sRGB">
              <input
                type="checkbox"
                checked={isSrgb}
                onChange={({ target }) => edit({ kind: 'bind', name, srgb: target.checked })}
              />
              sRGB
            </label>
          )}
          {sampler && (
            <>
              <Select
                label="Filter"
                title="Filter"
                choices={choicesOf(FILTERS)}
                none={sampler.filter ? undefined : 'mixed filters'}
                value={sampler.filter}
                onChange={(filter) => setSampler({ filter })}
              />
              <Select
                label="Address mode"
                title="Address mode"
                choices={choicesOf(ADDRESS_MODES)}
                none={sampler.address ? undefined : 'mixed modes'}
                value={sampler.address}
                onChange={(address) => setSampler({ address })}
              />
            </>
          )}
          {sampler?.compare && (
            <Select
              label="Depth comparison"
              title="Depth comparison"
              choices={choicesOf(COMPARISONS)}
              value={sampler.compare}
              onChange={(compare) => setSampler({ compare })}
            />
          )}
        </div>
      )}
      <FieldError message={error} />
    </DropZone>
  );
}
