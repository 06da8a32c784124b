import './editor.css';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Download, Play, Save, Undo2 } from 'lucide-react';
import { lazy, Suspense, useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { EditedText, TextKind } from '../../../main/features/editing/models';
import type { CompileReport } from '../../../main/platform/compile-error';
import { bodyOf } from '../../platform/client';
import { paramOf } from '../../platform/queries';
import { save } from '../../platform/save';
import { useWork } from '../../platform/work';
import { useIsSettled } from '../../session/settled';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { Segments } from '../../ui/Segments';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { decompiledTextQuery } from '../../widgets/decompiled/queries';
import { editingOf, edits } from './editing';
import { Outcome } from './Outcome';

const TextEditor = lazy(() => import('./TextEditor'));

const KINDS: Readonly<Record<TextKind, string>> = { original: 'Original', decompiled: 'Decompiled' };

/** Changes the shader's text, and records that as a new session. */
export function EditorView(): ReactNode {
  const session = useSession((state) => state.session);
  const { data: isRestored, error } = useQuery({
    queryKey: ['drafts', session.id, session.createdAt],
    queryFn: () => editingOf(session).restore(),
  });
  return isRestored ? (
    <Editor />
  ) : (
    error && <ErrorNotice title="The draft could not be loaded" message={error.message} />
  );
}

function Editor(): ReactNode {
  const session = useSession((state) => state.session);
  const moment = useSession((state) => state.moment);
  const param = { id: String(session.id) };
  const editing = editingOf(session);
  const drafts = useStore(editing.drafts);
  const { failure } = useStore(editing.kept.status);
  const original = useQuery({
    queryKey: ['original', session.id],
    queryFn: () => bodyOf(edits.original.$get({ param })),
    staleTime: 0,
  });
  const written = original.data && 'text' in original.data ? original.data : undefined;
  const refusal = original.data && 'refusal' in original.data ? original.data.refusal : undefined;
  const kind = drafts.kind ?? (refusal ? 'decompiled' : 'original');
  const draft = drafts[kind];
  const isSettled = useIsSettled('decompiled-text', moment);
  const decompiled = useQuery({
    ...decompiledTextQuery(moment, 'glsl'),
    enabled: kind === 'decompiled' && !draft && isSettled,
    placeholderData: keepPreviousData,
  });
  const shown: EditedText | undefined = draft ?? (kind === 'original' ? written : decompiled.data);
  const setDraft = (next: EditedText | undefined): void => editing.drafts.setState({ kind, [kind]: next });

  const work = useWork(editing.runs[kind]);
  const isRunning = work.status === 'running';
  const { report } = (work.error?.cause ?? {}) as { report?: CompileReport };
  const messages = useMemo(() => report?.messages.filter(({ place }) => place?.file === 0) ?? [], [report]);
  const saving = useMutation({
    mutationFn: async (json: Required<EditedText>) => {
      const { fileHash } = await bodyOf(edits.save.$post({ param, json }));
      const { data: reread } = await original.refetch();
      // The user may have typed on.
      const { text } = editing.drafts.getState().original ?? json;
      const isAsRead = reread && 'text' in reread && reread.text === text;
      editing.drafts.setState({ original: isAsRead ? undefined : { text, fileHash } });
    },
  });

  const { text = '', fileHash } = shown ?? {};
  const isSaved = kind === 'original' && text === written?.text && fileHash === written.fileHash;
  const fileName = kind === 'original' ? written?.fileName : undefined;
  const run = {
    title: 'Run the edited text',
    keys: ['Mod+Enter'],
    isDisabled: !shown || isRunning,
    run: () => shown && editing.run(kind, shown),
  };
  const saveFile = {
    title: 'Save to the file',
    keys: ['Mod+S'],
    isDisabled: fileHash === undefined || saving.isPending,
    run: () => fileHash !== undefined && saving.mutate({ text, fileHash }),
  };
  const exportText = {
    title: 'Export the edited text',
    isDisabled: !shown,
    run: () => save(text, fileName ?? `${session.fileName.replace(/\.spv(asm)?$/, '')}.glsl`),
  };
  const discard = {
    title: 'Discard the draft',
    isDisabled: !draft,
    run: () => {
      setDraft(undefined);
      saving.reset();
      void original.refetch();
    },
  };
  useCommands('Edit', [run, saveFile, exportText, discard]);

  const error = kind === 'original' ? original.error : decompiled.error;
  const status = draft && !isSaved ? 'Draft' : saving.isSuccess ? 'Saved' : undefined;
  const place =
    kind === 'original' ? fileName : !draft && `After ${moment.step ? 'step' : 'pass'} ${paramOf(moment).pass}`;
  return (
    <>
      <div className="view-toolbar editor-bar">
        <div className="row grow">
          <Segments
            label="Text"
            choices={KINDS}
            value={kind}
            onChange={(next) => editing.drafts.setState({ kind: next })}
          />
          <span className="figure grow truncate" role="status" aria-label="Text being edited">
            {[place, status].filter(Boolean).join(' · ')}
          </span>
        </div>
        <CommandButton icon={Undo2} command={discard} />
        <CommandButton icon={Download} command={exportText} />
        {fileHash !== undefined && <CommandButton icon={Save} command={saveFile} />}
        {isRunning ? (
          <Button text="Cancel" onClick={work.cancel} />
        ) : (
          <Button kind="primary" icon={Play} text="Run" title={run.title} disabled={run.isDisabled} onClick={run.run} />
        )}
      </div>
      {error && <ErrorNotice title="The text could not be loaded" message={error.message} />}
      {saving.error && <ErrorNotice title="The file was not saved" message={saving.error.message} />}
      {failure && <ErrorNotice title="The draft is not in the history yet" message={failure} />}
      {!shown && kind === 'original' && refusal && <EmptyState>{refusal}</EmptyState>}
      {shown && (
        <Suspense>
          <TextEditor
            key={kind}
            text={text}
            messages={messages}
            commands={[run, saveFile]}
            onChange={(changed) => setDraft({ text: changed, fileHash })}
          />
        </Suspense>
      )}
      <Outcome work={work} />
    </>
  );
}
