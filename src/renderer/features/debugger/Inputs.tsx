import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { FolderOpen, Save, Undo2 } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { ARCHIVE_FILE } from '../../../core/base/scene-file';
import { MAX_INVOCATIONS } from '../../../core/exec/interpreter/state/launch';
import { describePlace, givenValues, type InputValue } from '../../../core/exec/resources/input';
import { fromLiteral, toLiteral } from '../../../core/exec/resources/literals';
import { api, blobOf, bodyOf } from '../../platform/client';
import { save } from '../../platform/save';
import { sceneChanged, sceneFormOf } from '../../session/scene';
import { useSession } from '../../session/store';
import { Button, FileButton } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice, Note } from '../../ui/Notice';
import { plural } from '../../ui/format';
import { Paged } from '../../widgets/run/Paged';
import { traces } from '../../widgets/run/requests';
import { useRun, useRunStore } from '../../widgets/run/run';
import { CoverageSearch } from './CoverageSearch';
import { NumberField } from './NumberField';
import { withValue } from './edited-input';

/** What the run read, to edit, save and load. */
export function Inputs(): ReactNode {
  const { id, fileName } = useSession((state) => state.session);
  const param = { id: String(id) };
  const [hasChangedScene, setHasChangedScene] = useState(false);
  const { traceId, invocations, unreadPlaces } = useRun((state) => state.summary!);
  const { input, pixel, invocation = 0 } = useRun((state) => state.wanted);
  const retarget = useRun((state) => state.retarget);
  const given = useMemo(() => givenValues(input), [input]);
  const [failure, setFailure] = useState<{ title: string; message: string }>();

  const attempt = (title: string, work: () => Promise<void>): void => {
    setFailure(undefined);
    work().catch((error: unknown) => setFailure({ title, message: (error as Error).message }));
  };
  const load = (files: File[]): void =>
    attempt(`${files[0].name} could not be loaded`, async () => {
      const isText = files.length === 1 && !ARCHIVE_FILE.test(files[0].name);
      const text = isText && legacyHookDecode(await files[0].arrayBuffer());
      const plain = text !== false && (await bodyOf(api.debugger.inputs.$post({ json: { text } })));
      const loaded = plain
        ? { input: plain, changesScene: false }
        : await bodyOf(api.scene[':id'].input.$post({ param, form: sceneFormOf(files) }));
      setHasChangedScene(loaded.changesScene);
      await sceneChanged(id);
      retarget({ input: loaded.input, invocation: 0, pixel: undefined });
    });
  const download = (): void =>
    attempt('The input could not be saved', async () => {
      const { text, hasFiles } = await bodyOf(traces['input-file'].$get({ param: { traceId } }));
      if (!hasFiles) save(text, `${fileName}.input.json`);
      else
        save(
          await blobOf(api['scene-archives'][':id'].$post({ param, json: { input: text } })),
          `${fileName}.input.zip`,
        );
    });
  return (
    <>
      <div className="input-actions row">
        <FileButton icon={FolderOpen} text="Load…" multiple onChoose={load} />
        <Button icon={Save} text="Save" onClick={download} />
        {given.size > 0 && (
          <button
            type="button"
            className="button"
            title="Take every value from the scene or the seed again"
            onClick={() => retarget({ input: { ...input, values: undefined } })}
          >
            <Undo2 size={13} />
            Reset {plural(given.size, 'value')}
          </button>
        )}
        {!pixel && (
          <NumberField
            label="Invocations"
            value={input.invocations ?? invocations}
            min={1}
            max={MAX_INVOCATIONS}
            onChange={(count) =>
              retarget({ input: { ...input, invocations: count }, invocation: invocation < count ? invocation : 0 })
            }
          />
        )}
      </div>
      {failure && <ErrorNotice {...failure} />}
      {hasChangedScene && <Note>The file has changed the session’s scene. The Scene panel can undo that.</Note>}
      {unreadPlaces.length > 0 && (
        <Note>
          The run read nothing of what is given for {unreadPlaces.slice(0, 5).join(', ')}
          {unreadPlaces.length > 5 && ' and more'}.
        </Note>
      )}
      {!pixel && <CoverageSearch />}
      <Paged
        title="Values read"
        source={[traceId]}
        load={(query) => bodyOf(traces.inputs.$get({ param: { traceId }, query }))}
        whenEmpty="The run read no input."
      >
        {(rows) => (
          <table className="value-table" aria-label="Inputs">
            <tbody>
              {rows.map((row) => (
                <InputRow key={describePlace(row)} read={row} given={given.get(describePlace(row))} />
              ))}
            </tbody>
          </table>
        )}
      </Paged>
    </>
  );
}

function InputRow({ read, given }: { read: InputValue; given: InputValue | undefined }): ReactNode {
  const store = useRunStore();
  const [typed, setTyped] = useState<string>();
  const { name, type } = read;
  const place = describePlace(read);
  const shown = String((given ?? read).value);
  const text = typed?.trim();
  const bits =
    text === undefined ? undefined : fromLiteral(text === 'true' || text === 'false' ? text === 'true' : text, type);
  const isInvalid = text !== undefined && bits === undefined;
  const change = (to: bigint | undefined): void => {
    const { wanted, retarget } = store.getState();
    retarget({ input: withValue(wanted.input, read, to === undefined ? to : toLiteral(to, type)) });
  };
  const commit = (): void => {
    if (isInvalid) return;
    if (bits !== undefined && text !== shown) change(bits);
    setTyped(undefined);
  };
  return (
    <tr data-given={given && ''}>
      <th scope="row" className="mono">
        {name ?? place}
      </th>
      <td className="input-value">
        <span className="row">
          <input
            className="mono"
            aria-label={`${name ?? place}${read.invocation === undefined ? '' : ` of invocation ${read.invocation}`}`}
            aria-invalid={isInvalid}
            spellCheck={false}
            value={typed ?? shown}
            onChange={({ target }) => setTyped(target.value)}
            onBlur={commit}
            onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && setTyped(undefined))}
          />
          {given && <IconButton icon={Undo2} label={`Reset ${name ?? place}`} onClick={() => change(undefined)} />}
        </span>
      </td>
      <td className="value-note">
        {isInvalid ? (
          <span role="alert" data-flaw>
            That is no {type}
          </span>
        ) : (
          `${type}${name ? `, ${place}` : ''}`
        )}
      </td>
    </tr>
  );
}
