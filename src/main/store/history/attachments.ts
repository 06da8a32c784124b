import { InputError } from '../../../core/base/errors';
import type { Connection } from './connection';
import { DamageError } from './faults';
import type { AttachmentTexts } from './session';

export const ATTACHMENT_NAME = /^[a-z][\x20-\x7e]{0,199}$/;
/** In one session. */
export const MAX_ATTACHMENTS = 1000;
const MAX_ATTACHED_BYTES = 32 * 2 ** 20;

/** Running a shader again keeps the attachments whose names start with one of these: what the user set up, not results. */
const CARRIED_PREFIXES = ['debugger'];

/** Unsaved text, which may be source that the module does not hold. So it stays out of exports. */
export const DRAFTS = 'drafts';

export function checkAttachmentSizes(sizes: readonly number[]): void {
  if (sizes.length <= MAX_ATTACHMENTS && sizes.reduce((sum, size) => sum + size, 0) <= MAX_ATTACHED_BYTES) return;
  throw new InputError(
    `the session's attachments are over the limit of ${MAX_ATTACHED_BYTES >> 20} MB or ${MAX_ATTACHMENTS} in number`,
  );
}

/**
 * Named JSON values that features keep with a session, and that travel in its export. An imported one may hold anything,
 * so each reader checks its own.
 */
export class Attachments {
  constructor(
    private readonly connection: Connection,
    private readonly requireSession: (id: number) => void,
  ) {}

  /** Undefined if the session has none of that name. */
  get(id: number, name: string): unknown {
    return this.connection.read((statements) => {
      this.requireSession(id);
      const query = 'SELECT value FROM attachments WHERE session_id = ? AND name = ?';
      const text = statements.prepare<unknown[], string>(query).pluck().get(id, name);
      return text === undefined ? undefined : parsed(text);
    });
  }

  all(id: number): Record<string, unknown> {
    return this.connection.read(() => {
      this.requireSession(id);
      return Object.fromEntries(this.startingWith(id, '').map(([name, text]) => [name, parsed(text)]));
    });
  }

  /** Undefined removes it. */
  set(id: number, name: string, value: unknown): void {
    this.connection.write((statements) => {
      this.requireSession(id);
      if (value !== undefined) this.addTexts(id, { [name]: JSON.stringify(value) });
      else statements.prepare('DELETE FROM attachments WHERE session_id = ? AND name = ?').run(id, name);
    });
  }

  /** As a recording holds them. */
  texts(id: number, prefixes = ['']): AttachmentTexts | undefined {
    const found = this.connection.read(() => prefixes.flatMap((prefix) => this.startingWith(id, prefix)));
    const shared = found.filter(([name]) => name !== DRAFTS);
    return shared.length > 0 ? Object.fromEntries(shared) : undefined;
  }

  /** Those for a new run of a session's shader. */
  carriedFrom(id: number): AttachmentTexts | undefined {
    return this.texts(id, CARRIED_PREFIXES);
  }

  addTexts(id: number, texts: AttachmentTexts): void {
    checkAttachmentSizes(Object.values(texts).map((text) => Buffer.byteLength(text)));
    this.connection.write((statements) => {
      for (const [name, text] of Object.entries(texts)) {
        if (!ATTACHMENT_NAME.test(name)) throw new InputError(`${JSON.stringify(name)} cannot name an attachment`);
        statements.prepare('INSERT OR REPLACE INTO attachments VALUES (?, ?, ?)').run(id, name, text);
      }
      const query = 'SELECT octet_length(value) FROM attachments WHERE session_id = ?';
      checkAttachmentSizes(statements.prepare<[number], number>(query).pluck().all(id));
    });
  }

  private startingWith(id: number, prefix: string): [name: string, text: string][] {
    const query = 'SELECT name, value FROM attachments WHERE session_id = ? AND instr(name, ?) = 1 ORDER BY name';
    return this.connection.statements.prepare<unknown[], [string, string]>(query).raw().all(id, prefix);
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new DamageError('an attachment cannot be read', { cause });
  }
}
