import './labels.css';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { SessionSummary } from '../../../main/store/history/session';
import { draftsOf, keepDraft, saveDrafts, tagsIn, type Field } from './label-drafts';
import { tagsQuery } from './queries';

const SUGGESTED_TAGS = 8;

const save = (): void => void saveDrafts();

/** Saves what was typed, but not saved, when the page was last left. */
export function LeftDrafts(): ReactNode {
  useEffect(save, []);
  return null;
}

/** Give it the session's id as its key. */
export function LabelFields({ session }: { session: SessionSummary }): ReactNode {
  const { data: knownTags = [] } = useQuery(tagsQuery);
  // Only what the user has typed, so that the rest follows the history.
  const [typed, setTyped] = useState(() => draftsOf(session));
  const texts = { name: session.name, tags: session.tags.join(' '), note: session.note, ...typed };
  // A field that is taken off the page gets no blur.
  useEffect(() => save, []);

  const change = (field: Field, text: string): void => {
    setTyped({ ...typed, [field]: text });
    keepDraft(session, field, text);
  };
  const control = (field: Field): object => ({
    name: field,
    value: texts[field],
    autoComplete: 'off',
    onChange: ({ target }: { target: { value: string } }) => change(field, target.value),
    onBlur: save,
    onKeyDown: ({ key }: KeyboardEvent) => key === 'Enter' && save(),
  });
  const addTag = (tag: string): void => {
    change('tags', `${texts.tags} ${tag}`.trim());
    save();
  };
  const suggestions = knownTags.filter((tag) => !tagsIn(texts.tags).includes(tag)).slice(0, SUGGESTED_TAGS);
  return (
    <div className="label-fields">
      <label>
        Name
        <input placeholder={session.fileName} {...control('name')} />
      </label>
      <label>
        Tags
        <input placeholder="Words with spaces between" {...control('tags')} />
      </label>
      {suggestions.length > 0 && (
        <div className="tags">
          {suggestions.map((tag) => (
            <button key={tag} type="button" className="chip" aria-label={`Add ${tag}`} onClick={() => addTag(tag)}>
              + {tag}
            </button>
          ))}
        </div>
      )}
      <label>
        Note
        <textarea rows={4} {...control('note')} />
      </label>
    </div>
  );
}
