import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    // The features import on demand for the command line's sake. The app needs them all, so it stays one file.
    build: {
      rolldownOptions: { input: { index: 'src/main/hosts/desktop/main.ts' }, output: { codeSplitting: false } },
    },
  },
  preload: {
    build: {
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: { index: 'src/main/hosts/desktop/preload.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    plugins: [react()],
    build: {
      minify: true,
      // The content security policy allows no data: fonts, so small assets stay files too.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      license: { fileName: 'third-party-licences.md' },
    },
  },
});
