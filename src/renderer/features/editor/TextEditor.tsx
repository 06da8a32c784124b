import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import { lintGutter, lintKeymap, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { highlightSelectionMatches, searchKeymap } from '@codemirror/search';
import { Annotation, EditorState, type Text } from '@codemirror/state';
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import type { PlacedMessage } from '../../../main/platform/compile-error';
import type { Command } from '../../ui/commands';
import { chordOf } from '../../ui/keys';

interface Props {
  readonly text: string;
  /** The compiler's, about this text. Each new list takes the cursor to its first error. */
  readonly messages: readonly PlacedMessage[];
  /** Their keys come before the editor's own. */
  readonly commands: readonly Command[];
  readonly onChange: (text: string) => void;
}

const fromOutside = Annotation.define<true>();

const EXTENSIONS = [
  lintGutter(),
  lineNumbers(),
  history(),
  drawSelection(),
  highlightActiveLine(),
  highlightSelectionMatches(),
  bracketMatching(),
  indentOnInput(),
  indentUnit.of('    '),
  StreamLanguage.define(shader),
  syntaxHighlighting(classHighlighter),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  EditorView.contentAttributes.of({ 'aria-label': 'Shader text', tabindex: '0' }),
];

function diagnosticOf({ severity, text, place }: PlacedMessage, doc: Text): Diagnostic {
  const line = doc.line(Math.max(1, Math.min(doc.lines, place?.line ?? 1)));
  const from = line.to - line.text.trimStart().length;
  return { from, to: line.to, severity: severity === 'note' ? 'info' : severity, message: text };
}

/** CodeMirror. It is large, so this file is loaded only when it is shown. */
export default function TextEditor({ text, messages, commands, onChange }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const marked = useRef<Props['messages']>(undefined);

  const report = useEffectEvent(onChange);
  const runCommand = useEffectEvent((event: KeyboardEvent): boolean => {
    const command = commands.find(({ keys }) => keys?.includes(chordOf(event)));
    if (command && !command.isDisabled) command.run();
    return command !== undefined;
  });
  const firstState = useEffectEvent(() =>
    EditorState.create({
      doc: text,
      extensions: [
        keymap.of([{ any: (_, event) => runCommand(event) }]),
        EXTENSIONS,
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) report(state.doc.toString());
        }),
      ],
    }),
  );
  // A tab that was hidden comes back with its cursor and with what can be undone.
  useEffect(() => {
    const state = view.current?.state ?? firstState();
    const scrollTo = EditorView.scrollIntoView(state.selection.main.head, { y: 'center' });
    const created = (view.current = new EditorView({ state, scrollTo, parent: parent.current! }));
    return () => created.destroy();
  }, []);
  useEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() === text) return;
    view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations: fromOutside.of(true) });
  }, [text]);
  useEffect(() => {
    if (marked.current === messages) return;
    marked.current = messages;
    const { state } = view.current!;
    const diagnostics = messages.map((message) => diagnosticOf(message, state.doc));
    const first = diagnostics.find(({ severity }) => severity === 'error');
    const moves = first
      ? [{ selection: { anchor: first.from }, effects: EditorView.scrollIntoView(first.from, { y: 'center' }) }]
      : [];
    view.current!.dispatch(setDiagnostics(state, diagnostics), ...moves);
  }, [messages]);
  return <div ref={parent} className="text-editor fill" />;
}
