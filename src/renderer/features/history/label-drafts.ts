import type { SessionSummary } from '../../../main/store/history/session';
import { api, bodyOf } from '../../platform/client';
import { tell, useActions } from './actions';
import { refreshHistory } from './queries';

const FIELDS = ['name', 'tags', 'note'] as const;
const KEY = /^label (\d+) (\S+) (name|tags|note)$/;
const PAUSE_MILLISECONDS = 1000;
const RETRY_MILLISECONDS = 3000;
const NOT_FOUND = 404;
const NOT_SAVED = 'What you typed is kept, but not saved yet';

export type Field = (typeof FIELDS)[number];
export type Texts = Partial<Record<Field, string>>;

export const tagsIn = (text: string): string[] => text.match(/[^\s,]+/g) ?? [];

/** With the date, since the same page may later show another history. */
const keyOf = ({ id, createdAt }: SessionSummary, field: Field): string => `label ${id} ${createdAt} ${field}`;

let timer: ReturnType<typeof setTimeout> | undefined;
/** One after the other, so that an older text never lands last. */
let sending = Promise.resolve();
let lastFault: string | undefined;
let areListsStale = false;

/** What was typed for a session, and is not in the history yet. */
export function draftsOf(session: SessionSummary): Texts {
  const drafts = FIELDS.map((field) => [field, localStorage.getItem(keyOf(session, field))] as const);
  return Object.fromEntries(drafts.filter(([, text]) => text !== null));
}

/** The browser keeps each text from the first key until the history has it. */
export function keepDraft(session: SessionSummary, field: Field, text: string): void {
  localStorage.setItem(keyOf(session, field), text);
  // The lists stay as they are, since a new name could take the session out of a search while it is being typed.
  after(PAUSE_MILLISECONDS, sendDrafts);
}

export async function saveDrafts(): Promise<void> {
  await sendDrafts();
  if (!areListsStale) return;
  areListsStale = false;
  await refreshHistory();
}

function after(milliseconds: number, action: () => Promise<void>): void {
  clearTimeout(timer);
  timer = setTimeout(() => void action(), milliseconds);
}

function sendDrafts(): Promise<void> {
  return (sending = sending.then(async () => {
    const outcomes = await Promise.allSettled(Object.keys(localStorage).map(send));
    const fault = (outcomes.find((outcome) => outcome.status === 'rejected')?.reason as Error | undefined)?.message;
    if (fault) after(RETRY_MILLISECONDS, saveDrafts);
    if (fault && fault !== lastFault) tell({ text: NOT_SAVED, error: fault });
    if (!fault && useActions.getState().outcome?.text === NOT_SAVED) tell(undefined);
    lastFault = fault;
  }));
}

async function send(key: string): Promise<void> {
  const [, id, createdAt, field] = KEY.exec(key) ?? [];
  const text = localStorage.getItem(key);
  if (!id || text === null) return;
  const json = { createdAt, [field]: field === 'tags' ? tagsIn(text) : text };
  const request = api.sessions[':id'].$patch({ param: { id }, json });
  // The draft waits for its session, which may be restored, or be in another history.
  if (await request.then(({ status }: { status: number }) => status === NOT_FOUND).catch(() => false)) return;
  await bodyOf(request);
  areListsStale = true;
  if (localStorage.getItem(key) === text) localStorage.removeItem(key);
}
