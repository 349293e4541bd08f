// Builds dist/. With file arguments, builds those tests and tools into out/ instead.
import { build } from 'esbuild';

const shared = { bundle: true, logLevel: 'warning', loader: { '.md': 'text' }, target: 'node20.19' };

await build({
  ...shared,
  entryPoints: { cli: 'src/cli/main.ts' },
  outdir: 'dist',
  platform: 'node',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  // Bundled ES modules ask for their own place, to call createRequire.
  define: { 'import.meta.url': '__filename' },
  minify: true,
  sourcemap: 'linked',
});
