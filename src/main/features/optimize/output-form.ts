const CODE_FILE = /\.(?:h|hh|hpp|hxx|inc|inl|c|cc|cpp|cxx|cs|rs|zig|go|java|js|ts)$/i;

/** What `-o` may replace, by its name. */
export function formOfOutput(path: string): 'array' | 'binary' {
  return CODE_FILE.test(path) ? 'array' : 'binary';
}
