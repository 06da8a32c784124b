const whole = new Intl.NumberFormat('en');
const significant = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function formatCount(count: number): string {
  return whole.format(count);
}

/** Trip counts multiply, so a path can have more operations than a column has room for. */
export function formatFigure(value: number): string {
  return value < 1e9 ? formatCount(Math.round(value)) : value.toExponential(1).replace('+', '');
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

function signOf(value: number): string {
  return value > 0 ? '+' : value < 0 ? '−' : '±';
}

export function formatDelta(delta: number): string {
  return signOf(delta) + formatFigure(Math.abs(delta));
}

export function formatGrowth(before: number, after: number): string {
  const percent = Math.abs((100 * (after - before)) / before);
  return `${signOf(after - before)}${percent > 0 && percent < 1 ? '<1' : formatCount(Math.round(percent))}%`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds >= 999.5) return `${significant.format(milliseconds / 1000)} s`;
  return `${milliseconds.toFixed(milliseconds < 9.95 ? 1 : 0)} ms`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${significant.format(bytes / 1024)} KB` : `${significant.format(bytes / 1024 ** 2)} MB`;
}

export function formatDate(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** For styling a change of size. */
export function trendOf(delta: number): 'grew' | 'shrank' | undefined {
  return delta > 0 ? 'grew' : delta < 0 ? 'shrank' : undefined;
}

/** The host words its findings for a terminal. A program's name keeps its case. */
export function asSentence(text: string): string {
  return `${text.replace(/^[a-z](?![a-z]*-)/, (first) => first.toUpperCase()).replace(/\.$/, '')}.`;
}
