import { doctor as examine } from '../../features/doctor/doctor';
import { EXIT } from '../../protocol/exit-codes';
import { summarizeDoctorFindings, type DoctorFinding } from '../../sprint/checkup';
import { describePlace } from '../../sprint/problem';
import { GLYPHS } from '../../sprint/wording';
import { print, printJson } from '../terminal/output';
import { runInterruptible } from '../terminal/signals';

const MARKS = { ok: GLYPHS.done, warning: GLYPHS['needs-you'], failed: GLYPHS.failed };

export function doctor(workspace: string, json: boolean): Promise<number> {
  return runInterruptible(async (signal) => {
    const findings = await examine(workspace, {
      signal,
      onPhase: () => undefined,
      onFinding: (finding) => {
        if (!json) print(textOf(finding));
      },
    });
    const passed = findings.every(({ status }) => status !== 'failed');
    if (json) printJson({ passed, findings: findings.map(findingJson) });
    else print(`\n${summarizeDoctorFindings(findings)}`);
    return passed ? EXIT.ok : EXIT.failed;
  });
}

function textOf({ subject, status, message, remedy, place, log }: DoctorFinding): string {
  const where = place?.line === undefined ? '' : ` (${describePlace(place)})`;
  const more = [remedy && remedy + where, log && `Log: ${log}`].filter(Boolean);
  return [`${MARKS[status]} ${subject}: ${message}`, ...more].join('\n    ');
}

/** Other programs depend on this format. Add fields, but never rename or remove one. */
function findingJson({ subject, status, message, remedy, place, log }: DoctorFinding) {
  return { subject, status, message, remedy, file: place?.file, line: place?.line, log };
}
