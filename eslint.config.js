import { builtinModules } from 'node:module';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { folderOrder } from './scripts/folder-order.js';

const NODE = { regex: `^(node:|(${builtinModules.join('|')})$)`, message: 'Only src/main runs in Node.' };
const ELECTRON = { regex: '^electron($|/)', message: 'Only src/main/hosts/desktop imports electron.' };
const MAIN = { regex: '^\\..*/main(/|$)', message: 'Imports point from main and the renderer to the core.' };
const RENDERER = { regex: '^\\..*/renderer(/|$)', message: 'Nothing imports the renderer.' };
const MAIN_VALUES = { ...MAIN, allowTypeImports: true, message: 'The renderer takes only types from main.' };

const layer = (folder, ...patterns) => ({
  files: [`${folder}/**`],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  globalIgnores(['out', 'dist', '.tools', 'test-results', 'playwright-report']),
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    // One program for all layers: a project for each would work out the core's types four times.
    languageOptions: { parserOptions: { project: 'tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-unnecessary-condition': [
        'error',
        { allowConstantLoopConditions: 'only-allowed-literals' },
      ],
      // Worklists pop what they have just counted, and tables are read by keys that are known to be there.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    plugins: { local: { rules: { 'folder-order': folderOrder } } },
    rules: {
      'local/folder-order': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    // A module's words are plain numbers, and the grammar's enums name their values.
    files: ['src/core/**', 'test/**'],
    rules: {
      '@typescript-eslint/no-unsafe-enum-comparison': 'off',
      '@typescript-eslint/no-unsafe-enum-assignment': 'off',
    },
  },
  {
    files: ['src/renderer/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
  },

  {
    files: ['src/main/**'],
    ignores: ['src/main/platform/terminal.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['stdout', 'stderr'].map((property) => ({ object: 'process', property, message: 'Use terminal.ts.' })),
      ],
    },
  },

  layer('src/core', NODE, ELECTRON, MAIN, RENDERER),
  layer('src/renderer', NODE, ELECTRON, MAIN_VALUES),
  layer('src/main', ELECTRON, RENDERER),
  layer('src/main/hosts/desktop', RENDERER),
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['src/core/ir/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: [
            'MemberExpression[property.name="store"][object.name=/^(ir|module)$/]',
            'MemberExpression[property.name="store"][object.property.name=/^(ir|module)$/]',
            'VariableDeclarator[init.name=/^(ir|module)$/] > ObjectPattern > Property[key.name="store"]',
          ].join(', '),
          message: "A module's store is private to src/core/ir. Read through Module and write through the editor.",
        },
      ],
    },
  },
);
