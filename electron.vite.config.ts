import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: { rolldownOptions: { input: { index: 'src/main/desktop/main.ts' } } },
  },
  preload: {
    build: {
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: { index: 'src/main/desktop/preload.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    plugins: [react()],
    // The content security policy allows no data: fonts, so small assets stay files too.
    build: { minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
  },
});
