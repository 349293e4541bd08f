import type { Part } from './parts';
import { folderOf, inTestFolder, isFixture, resolve } from './paths';
import { readSource } from './source';
import type { GitTree } from './trees';

const REFERENCE = /\b(?:from|import|require|extends|preset)["']?[\s:(]*(["'][^"'\n]+["']|\[[^[\]]{0,1000}\])/g;
const ENDINGS = ['', '.json', '.js', '.ts', '.mjs', '.cjs', '/index.js', '/index.ts'];
const PRODUCT = /(^|\/)(src|lib|app)\//;
const SETTINGS_NAME = /(jest|vitest|eslint|tsconfig|preset)[^/]*$/;

/** The files that these configurations extend or import, at any depth, unless `hasOwnRule`. */
export function inheritedBy(tree: GitTree, configurations: Part[], hasOwnRule: (file: string) => boolean): Part[] {
  const packaged = [...tree.files.keys()].filter((file) => /config[^/]*\//.test(file) && !isFixture(file));

  function fileOf(name: string, folder: string): string | undefined {
    const spellings = (stem: string) => [...ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, 'ts')];
    if (name.startsWith('.')) return spellings(resolve(folder, name)).find((file) => tree.files.has(file));
    // A workspace's package, such as `@repo/eslint-config/base`, is most often in a folder of that name.
    const tail = /^@[\w-]+(\/[\w-]*config.*)/.exec(name)?.[1];
    const tails = tail === undefined ? [] : spellings(tail);
    return packaged.find((file) => tails.some((one) => file.endsWith(one)));
  }

  const parts = new Map(configurations.map((part) => [part.file, part]));
  for (const { file, message, harmless } of parts.values()) {
    const { code } = readSource(file, tree.text(file) ?? '');
    const names = [...code.matchAll(REFERENCE)].flatMap(
      ([, list = '']) => list.match(/[@.\w][^"'\s,]*(?=["'])/g) ?? [],
    );
    for (const base of names.flatMap((name) => fileOf(name, folderOf(file)) ?? [])) {
      const isProjectCode = (PRODUCT.test(base) || inTestFolder(base)) && !SETTINGS_NAME.test(base);
      if (!parts.has(base) && !hasOwnRule(base) && !isProjectCode) parts.set(base, { file: base, message, harmless });
    }
  }
  return [...parts.values()].slice(configurations.length);
}
