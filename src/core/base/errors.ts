/** A fault in what the user gave us. Its one-line message names the cause and the place, and is shown as it is. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A wrong flag or option. */
export class UsageError extends Error {
  override name = 'UsageError';
}
