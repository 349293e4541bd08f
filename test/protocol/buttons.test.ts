import assert from 'node:assert/strict';
import { problemButtons, problemText } from '../../src/protocol/buttons';
import { problemSchema, type ProblemKind } from '../../src/sprint/problem-schema';
import { cases } from '../support/builders';

const STORED = { cause: 'It is wrong.', remedy: 'Fix it.', place: { file: '.ralph/config.json', line: 3, column: 5 } };
const WITH_PLACE = 'It is wrong. Fix it. (.ralph/config.json:3:5)';

cases<[kind: ProblemKind | undefined, text: string, commands: string[]]>(
  'a problem in the editor',
  ([kind, text, commands]) => {
    const problem = problemSchema.parse({ ...STORED, kind });
    assert.deepEqual([problemText(problem), problemButtons(problem).map(({ command }) => command)], [text, commands]);
  },
  {
    'leads to its place if it was stored with no kind': [undefined, WITH_PLACE, ['openProblem']],
    'leads to its place if its kind has no button': ['invalid-value', WITH_PLACE, ['openProblem']],
    'leaves out the place if a button fixes it': ['no-agent', 'It is wrong. Fix it.', ['chooseAgent', 'openProblem']],
    'offers another account for a billing error': ['billing', WITH_PLACE, ['signIn']],
  },
);
