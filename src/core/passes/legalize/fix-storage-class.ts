import type { Pass } from '../utils/pass';
import { mendPointerTypes } from '../utils/pointer-types';

export const fixStorageClass: Pass = {
  name: 'fix-storage-class',
  description: "Gives each pointer its base's storage class, and converts values between types that only look alike.",
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) mendPointerTypes(editor, func);
  },
};
