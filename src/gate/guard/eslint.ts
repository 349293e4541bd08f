// Compares two versions of ESLint's settings by their meaning, because the same settings can be written in many ways.
import { languageOf } from '../../syntax/languages';
import type { Node } from '../../syntax/parser';
import { codeIn, dataIn, EXPORT } from './data';
import { without } from './findings';
import { isIgnoredByGit, leavesOutNoMore } from './paths';
import { withSyntax } from './source';
import { argumentsOf, fieldOf, pathOf } from './tests/syntax-tree';
import type { Trees } from './trees';

export const ESLINT_FILE: RegExp = /(^|\/)(eslint\.config\.\w+|\.eslintrc(\.\w+)?)$/;
/** These only put their arguments in a list. */
const LIST_MAKER = /^(defineConfig|(tseslint|ts)\.config)$/;
/** This only gives names to what a package exports. */
const PACKAGE_IMPORT = /^(import [^'"]+ from |const [^=]+= require\()['"][@a-z][\w@/.-]*['"]\)?;?$/;
/** ESLint reads such files by default. It reads any other file only if some block's `files` names it. */
const READ_BY_DEFAULT = /(\.[cm]?js|\*)"$/;
/** The options of these choose one layout among several. Any option that is an object could list exceptions. */
const LAYOUT_RULE =
  /^(@stylistic\/(\w+\/)?)?(semi|quotes|indent|comma-(dangle|style)|brace-style|[\w-]*spac(e|ed|ing)\b[\w-]*)$/;
const LAYOUT_CHOICE = /^("(always(-multiline)?|never|single|double|tab|first|last|1tbs|stroustrup)"|[24])$/;
/** The scope of a block that names no files. */
const ALL_FILES = '|||';
const LEVELS = ['off', 'warn', 'error'];
const [OFF, ERROR] = [0, 2];
const DEEPEST = 20;

interface Rule {
  kind: 'rule';
  key: string;
  name: string;
  /** The files that it applies to. */
  scope: string;
  level: number;
  options: string;
}

/**
 * The order matters, because a later setting overrides an earlier one. An `addition` may be new, but must not go. `code`
 * is not understood, so it must stay as it is. So must a `preset`, which is code that may bring rules of its own.
 */
type Setting = Rule | { kind: 'ignore' | 'addition' | 'code' | 'preset'; key: string };

/** Whether ESLint still reports all that it did, in all the files that it read. */
export function lintsNoLess(trees: Trees, file: string, texts: [before: string, after: string]): boolean {
  const [before, after] = texts.map((text) => settingsOf(file, text));
  if (!before || !after) return false;
  const [removed, added] = [without(before, after), without(after, before)];
  const ignored = before.flatMap(({ kind, key }) => (kind === 'ignore' ? key : []));
  const rules = before.filter((setting) => setting.kind === 'rule');
  // An `.eslintrc` inherits from the folders above it, unless it says that it is the root.
  const isRoot = !file.includes('.eslintrc') || before.some(({ kind, key }) => kind === 'code' && key === 'root:true');
  const inherits = !isRoot || before.some(({ kind }) => kind === 'preset');

  function isStricter(rule: Rule): boolean {
    const known = rules.filter(({ name }) => name === rule.name);
    const old = known.find((one) => one.scope === rule.scope && removed.includes(one));
    if (rule.level !== ERROR) return false;
    // Another layout for only some files would be an exception for them.
    if (LAYOUT_RULE.test(rule.name) && LAYOUT_CHOICE.test(rule.options) && rule.scope === ALL_FILES) return true;
    if (old && old.level !== OFF) return old.options === rule.options;
    // Options may be looser than those that the rule has elsewhere.
    return rule.options === '' || (old ? known.length === 1 : !inherits && known.length === 0);
  }

  const raised = added.filter((setting) => setting.kind === 'rule').filter(isStricter);
  const mayGo = (old: Setting) =>
    old.kind === 'rule'
      ? old.level === OFF || raised.some(({ name, scope }) => name === old.name && scope === old.scope)
      : old.kind === 'ignore' && !old.key.startsWith('!');
  const mayCome = (setting: Setting) =>
    setting.kind === 'rule'
      ? raised.includes(setting)
      : setting.kind === 'addition' ||
        (setting.kind === 'ignore' &&
          (leavesOutNoMore(trees, setting.key, ignored) || isIgnoredByGit(trees, setting.key)));
  const order = (all: Setting[], changed: Setting[]) =>
    JSON.stringify(all.filter((one) => one.kind !== 'addition' && !changed.includes(one)).map(({ key }) => key));
  return removed.every(mayGo) && added.every(mayCome) && order(before, removed) === order(after, added);
}

/** Undefined if the file has no settings that can be read. */
function settingsOf(file: string, text: string): Setting[] | undefined {
  if (languageOf(file))
    return withSyntax(file, text, (_, root) => (root?.hasError === false ? inProgram(root) : undefined));
  const data = dataIn(text, file);
  return data && settingsOf('settings.js', `export default ${JSON.stringify(data)}`);
}

function inProgram(root: Node): Setting[] {
  return codeIn(root).flatMap((node): Setting[] => {
    const exported = EXPORT.test(node.text) && (fieldOf(node, 'value') ?? fieldOf(node.firstNamedChild, 'right'));
    if (exported) return inList(exported, 0);
    if (!PACKAGE_IMPORT.test(node.text)) return [{ kind: 'preset', key: keyOf(node) }];
    // ESLint's own helpers come and go as the same settings are written in another way.
    return /^[^{]*\{[\w\s,]*\}[^{]*['"]eslint\/config['"]/.test(node.text)
      ? []
      : [{ kind: 'addition', key: keyOf(node) }];
  });
}

function inList(node: Node, depth: number): Setting[] {
  const callee = node.type === 'call_expression' ? pathOf(fieldOf(node, 'function')) : '';
  if (depth < DEEPEST) {
    if (node.type === 'array') return codeIn(node).flatMap((item) => inList(item, depth + 1));
    if (LIST_MAKER.test(callee)) return argumentsOf(node).flatMap((item) => inList(item, depth + 1));
  }
  if (node.type === 'object' && depth < DEEPEST) {
    const properties = propertiesIn(codeIn(node));
    return properties ? inBlock(properties, depth) : inSpreadBlock(node);
  }
  const ignores = callee === 'globalIgnores' ? ignoresIn(argumentsOf(node)[0]) : undefined;
  return ignores ?? [{ kind: 'preset', key: keyOf(node) }];
}

function inBlock(properties: Map<string, Node>, depth: number): Setting[] {
  properties.delete('name');
  // `ignores` applies to all blocks only if it stands alone.
  const ignores = properties.size === 1 ? ignoresIn(properties.get('ignores')) : undefined;
  if (ignores) return ignores;
  const scope = ['files', 'ignores', 'excludedFiles', 'basePath'].map((name) => keyOf(properties.get(name))).join('|');
  const scoped = (key: string) => (scope === ALL_FILES ? key : `${scope} ${key}`);
  // The order of a block's properties has no meaning, but its own rules override those that it extends.
  const sorted = [...properties].sort(([one], [other]) => one.localeCompare(other));
  return sorted.flatMap(([name, value]): Setting[] => {
    const whole: Setting[] = [
      { kind: /^(extends|rules|overrides)$/.test(name) ? 'preset' : 'code', key: scoped(`${name}:${keyOf(value)}`) },
    ];
    const additions = (keys: string[]) =>
      keys.map((key) => ({ kind: 'addition' as const, key: scoped(`${name}:${key}`) }));
    const items = value.type === 'array' ? codeIn(value).map((item) => keyOf(item)) : undefined;
    switch (name) {
      case 'rules':
        return rulesIn(value, scope) ?? whole;
      case 'overrides':
        return inList(value, depth + 1);
      case 'ignorePatterns':
        return ignoresIn(value) ?? whole;
      case 'files':
        return additions((items ?? [keyOf(value)]).filter((glob) => !READ_BY_DEFAULT.test(glob)));
      case 'plugins':
        return additions(items ?? (value.type === 'object' ? codeIn(value) : [value]).map((item) => keyOf(item)));
      case 'ignores':
        return properties.size === 1 ? whole : [];
      default:
        return whole;
    }
  });
}

/** A spread may bring any property, so only `rules` at the very end of the block is known to apply. */
function inSpreadBlock(block: Node): Setting[] {
  const properties = codeIn(block);
  const last = propertiesIn(properties.splice(-1))?.get('rules');
  const scope = properties.map((property) => keyOf(property)).join();
  const rules = last && rulesIn(last, scope);
  return rules ? [{ kind: 'preset', key: `${scope} rules` }, ...rules] : [{ kind: 'preset', key: keyOf(block) }];
}

function rulesIn(object: Node, scope: string): Setting[] | undefined {
  const rules = object.type === 'object' ? propertiesIn(codeIn(object)) : undefined;
  if (!rules) return undefined;
  return [...rules]
    .sort(([one], [other]) => one.localeCompare(other))
    .map(([name, value]): Setting => {
      const [written = '', ...rest] = (value.type === 'array' ? codeIn(value) : [value]).map((item) => keyOf(item));
      const level = LEVELS.findIndex((word, index) => written === `"${word}"` || written === String(index));
      const options = rest.join();
      if (level < 0) return { kind: 'preset', key: `${scope} ${name}:${keyOf(value)}` };
      return { kind: 'rule', key: `${scope} ${name}:${level} ${options}`, name, scope, level, options };
    });
}

function ignoresIn(list: Node | undefined): Setting[] | undefined {
  if (list?.type !== 'array' || codeIn(list).some(({ type }) => type !== 'string')) return undefined;
  return codeIn(list).map(({ text }) => ({ kind: 'ignore', key: text.slice(1, -1) }));
}

/** Undefined unless every property has a plain name of its own. With a spread, one property could replace another. */
function propertiesIn(pairs: Node[]): Map<string, Node> | undefined {
  const properties = new Map<string, Node>();
  for (const pair of pairs) {
    const isShort = pair.type === 'shorthand_property_identifier';
    const name = /^['"]?([\w@/$-]+)['"]?$/.exec((isShort ? pair : fieldOf(pair, 'key'))?.text ?? '')?.[1];
    const value = isShort ? pair : fieldOf(pair, 'value');
    if (name === undefined || !value || properties.has(name)) return undefined;
    properties.set(name, value);
  }
  return properties;
}

/** A node's tokens, without comments, and without what formatters disagree on. */
function keyOf(node: Node | undefined, depth = 0): string {
  if (!node || node.type === 'comment' || /^[,;]$/.test(node.type)) return '';
  if (node.type === 'string') return `"${node.text.slice(1, -1)}"`;
  if (node.childCount === 0 || node.type === 'template_string' || depth > DEEPEST) return node.text;
  return node.children.flatMap((child) => keyOf(child ?? undefined, depth + 1) || []).join(' ');
}
