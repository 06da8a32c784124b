import './labels.css';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { SessionSummary } from '../../../main/store/history/session';
import { relabel } from './actions';
import { tagsQuery } from './queries';

const SUGGESTED_TAGS = 8;
const FIELDS = ['name', 'tags', 'note'] as const;

type Field = (typeof FIELDS)[number];
type Texts = Partial<Record<Field, string>>;

const tagsIn = (text: string): string[] => text.match(/[^\s,]+/g) ?? [];

/** A field is saved when the user leaves it. Give it the session's id as its key. */
export function LabelFields({ session }: { session: SessionSummary }): ReactNode {
  const { data: knownTags = [] } = useQuery(tagsQuery);
  // Only what the user has typed, so that the rest follows the history.
  const [typed, setTyped] = useState<Texts>({});
  const [sent] = useState(() => new Map<Field, string>());
  const texts = { name: session.name, tags: session.tags.join(' '), note: session.note, ...typed };

  const save = async (field: Field, text: string | undefined): Promise<void> => {
    if (text === undefined || text === sent.get(field)) return;
    sent.set(field, text);
    if (!(await relabel(session.id, { [field]: field === 'tags' ? tagsIn(text) : text }))) sent.delete(field);
  };
  // A field that is taken off the page gets no blur.
  const saveAll = useEffectEvent(() => FIELDS.forEach((field) => void save(field, typed[field])));
  useEffect(() => () => saveAll(), []);

  const control = (field: Field): object => ({
    name: field,
    value: texts[field],
    autoComplete: 'off',
    onChange: ({ target }: { target: { value: string } }) => setTyped({ ...typed, [field]: target.value }),
    onBlur: () => void save(field, typed[field]),
    onKeyDown: ({ key }: KeyboardEvent) => key === 'Enter' && void save(field, typed[field]),
  });
  const addTag = (tag: string): void => {
    const tags = `${texts.tags} ${tag}`.trim();
    setTyped({ ...typed, tags });
    void save('tags', tags);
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
