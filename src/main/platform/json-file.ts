import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../core/base/errors';

/** A file that a person may have edited. The error is one line, with the place as far as V8 tells it. */
export function parseJsonFile(bytes: Uint8Array): unknown {
  const text = legacyHookDecode(bytes);
  try {
    return JSON.parse(text);
  } catch (cause) {
    const [reason, position] = (cause as Error).message.split(/(?: in JSON)? at position (\d+)/);
    const place = position ? `line ${text.slice(0, Number(position)).split('\n').length}: ` : '';
    throw new InputError(`${place}not JSON: ${reason.replace(/\s+/g, ' ')}`, { cause });
  }
}
