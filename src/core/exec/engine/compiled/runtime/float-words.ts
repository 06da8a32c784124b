// Between a float and its word. Shaders pack integers into floats, so a NaN must keep its payload while it is only moved,
// and widening it to a double would not. So such a NaN carries the payload in the double's lowest bits. Rounding to
// 32 bits drops those, and a NaN without them is the one that the interpreter's arithmetic gives.
const floats = new Float32Array(1);
const ints = new Int32Array(floats.buffer);
const double = new DataView(new ArrayBuffer(8));

const [SIGN, INFINITY, PAYLOAD, QUIET_NAN] = [1 << 31, 0x7f800000, 0x7fffff, 0x7fc00000];
const HIGH_WORD_OF_NAN = 0x7ff80000;

function nanOfWord(word: number): number {
  double.setInt32(0, HIGH_WORD_OF_NAN | (word & SIGN));
  double.setInt32(4, word & PAYLOAD);
  return double.getFloat64(0);
}

function wordOfNan(nan: number): number {
  double.setFloat64(0, nan);
  const payload = double.getInt32(4) & PAYLOAD;
  return payload === 0 ? QUIET_NAN : (double.getInt32(0) & SIGN) | INFINITY | payload;
}

export function floatOfWord(word: number): number {
  ints[0] = word;
  const value = floats[0];
  return value === value ? value : nanOfWord(word);
}

export function wordOfFloat(value: number): number {
  floats[0] = value;
  return value === value ? ints[0] : wordOfNan(value);
}
