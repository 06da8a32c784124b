import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: { rolldownOptions: { input: { index: 'src/main/hosts/desktop/main.ts' } } },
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
