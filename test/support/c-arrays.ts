const hex = (value: number, digits: number) => `0x${value.toString(16).padStart(digits, '0')}`;

export function hexWords(binary: Uint8Array) {
  return [...new Uint32Array(Uint8Array.from(binary).buffer)].map((word) => hex(word, 8));
}

/** As `glslangValidator --vn` writes it, but with a length. */
export function wordArray(binary: Uint8Array) {
  const words = hexWords(binary);
  return `\t// 1116.6.0\n\t #pragma once\nconst uint32_t shader[${words.length}] = {\n\t${words.join(', ')}\n};\n`;
}

/** As `xxd -i` writes it. */
export function byteArray(binary: Uint8Array) {
  const bytes = Array.from(binary, (byte) => hex(byte, 2));
  return `unsigned char a_spv[] = {\n  ${bytes.join(', ')}\n};\nunsigned int a_spv_len = ${bytes.length};\n`;
}
