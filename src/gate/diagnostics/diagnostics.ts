import type { Diagnostic } from '../../sprint/diagnostic';

export interface CheckedCode {
  /** Absolute path of the repository's working tree in which the check ran. */
  root: string;
  /** Where the check ran, relative to root with forward slashes; '' for the root itself. */
  folder: string;
  /** The project's files, relative to root with forward slashes (from git ls-files). */
  files: readonly string[];
}

/** The places in the project that a failed check's output complains about. */
export function readDiagnostics(output: string, code: CheckedCode): Diagnostic[] {
  return output.split('\n').flatMap((text) => {
    const [, file = '', line, column, message = ''] = /^([^:]+):(\d+):(\d+): (.*)/.exec(text) ?? [];
    if (!code.files.includes(file)) return [];
    return [{ file, line: Number(line), column: Number(column), severity: 'error' as const, message }];
  });
}
