import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

// A sandboxed preload must be CommonJS, and a CommonJS main starts sooner.
const commonJs = { output: { format: 'cjs', entryFileNames: '[name].cjs' } } as const;
const license = { fileName: 'LICENCES.md' };

export default defineConfig({
  main: {
    build: {
      outDir: 'dist/desktop',
      externalizeDeps: false,
      license,
      lib: { entry: 'main/desktop/index.ts' },
      rolldownOptions: commonJs,
    },
  },
  preload: {
    build: { outDir: 'dist/preload', lib: { entry: 'preload/index.ts' }, rolldownOptions: commonJs },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      outDir: 'dist/renderer',
      minify: true,
      // The files come from disk or loopback, not over a network.
      chunkSizeWarningLimit: 1000,
      license,
      // The content security policy allows no data: URLs for scripts or fonts.
      assetsInlineLimit: 0,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
