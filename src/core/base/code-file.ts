/** Whether a name is that of a header, or of other code that may hold modules as arrays. */
export function isCodeName(name: string): boolean {
  return /\.(?:h|hh|hpp|hxx|inc|inl|c|cc|cpp|cxx|cs|rs|zig|go|java|js|ts)$/i.test(name);
}
