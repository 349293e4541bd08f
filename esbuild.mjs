// Builds dist/: the extension, the command, the webview, and the JSON schemas of the two files that users write.
import { mkdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const shared = { bundle: true, minify: true, sourcemap: 'linked', logLevel: 'warning' };

await Promise.all([
  build({
    ...shared,
    entryPoints: { cli: 'src/cli/main.ts', extension: 'src/extension/extension.ts' },
    outdir: 'dist',
    platform: 'node',
    target: 'node20.18',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    loader: { '.md': 'text' },
    // Bundled ES modules ask for their own place, to call createRequire. zod asks for `navigator`, and the extension
    // host logs an error at any use of that.
    define: { 'import.meta.url': '__filename', navigator: 'undefined' },
  }),
  build({
    ...shared,
    entryPoints: { sidebar: 'webview/sidebar/main.tsx' },
    outdir: 'dist/webview',
    target: 'chrome128',
    // Fetched apart, the icons would come late each time that the view is shown.
    loader: { '.ttf': 'dataurl' },
  }),
  writeSchemas(),
]);

async function writeSchemas() {
  const entryPoints = ['src/sprint/json-schemas.ts'];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false });
  const { jsonSchemas } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  mkdirSync('dist/schemas', { recursive: true });
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    writeFileSync(`dist/schemas/${name}.json`, JSON.stringify(schema, null, 2));
  }
}
