import { t } from '@vscode/l10n';
import { parse, YAMLError } from 'yaml';
import { oneLine, shorten } from '../sprint/text';
import { requireParsableSize } from './limits';
import { importError, type ImportSource } from './reading';
import { plainText } from './values';

export function parseYaml(source: ImportSource, yaml: string): unknown {
  const text = plainText(yaml);
  requireParsableSize(source, text);
  try {
    return parse(text, { merge: true, logLevel: 'error', prettyErrors: false });
  } catch (error) {
    // Only the message is shown, because the lines around the error may contain a secret.
    const cause = t`The file is not valid YAML: ${shorten(oneLine((error as Error).message), 200)}.`;
    const line = error instanceof YAMLError ? text.slice(0, error.pos[0]).split('\n').length : undefined;
    throw importError(source, 'invalid-syntax', cause, t`Fix the YAML syntax.`, line);
  }
}
