import assert from 'node:assert/strict';
import type { Ending, SprintEvent } from '../../src/sprint/journal/events';
import { describeProblem, toProblem } from '../../src/sprint/problem';
import { describeEnding, describeNeed, describeProgress, describeUsage, logDiagnostic } from '../../src/sprint/wording';
import { boardOf, cases, failureOf, landed, setBack } from '../support/builders';

const need = { reason: 'attempts', detail: '' } as const;
const stuck = (story: string) => setBack(story, { counts: true, need });
const problem = { cause: 'It is red.', remedy: 'Fix it.', place: { file: 'a.json', line: 3 } };

cases<[Ending | undefined, SprintEvent[], string]>(
  "a run's ending",
  ([ending, events, sentence]) => {
    const end: SprintEvent[] = ending ? [{ type: 'run-ended', ending }] : [];
    const board = boardOf({ A: {}, B: {}, C: { skip: true } }, [{ type: 'run-started' }, ...events, ...end]);
    assert.equal(describeEnding(board), sentence);
  },
  {
    finished: [{ kind: 'finished' }, [...landed('A'), ...landed('B')], 'Sprint finished: 2 of 2 stories done.'],
    'finished, with a story added since': [{ kind: 'finished' }, landed('A'), '1 of 2 stories done.'],
    'one stuck': [{ kind: 'needs-you' }, stuck('A'), '0 of 2 stories done. 1 needs you.'],
    'two stuck': [{ kind: 'needs-you' }, [...stuck('A'), ...stuck('B')], '0 of 2 stories done. 2 need you.'],
    paused: [{ kind: 'paused' }, [], 'Paused. 0 of 2 stories done.'],
    stopped: [{ kind: 'stopped' }, [], 'Stopped. 0 of 2 stories done.'],
    crashed: [undefined, [], 'The last run was interrupted. 0 of 2 stories done. Run again to continue.'],
    limit: [{ kind: 'limit', limit: '$5' }, [], 'Reached the limit of $5. 0 of 2 stories done. Run again to continue.'],
    refused: [{ kind: 'refused', problem }, [], 'It is red. Fix it. (a.json:3)'],
  },
);

describe('the wording', () => {
  it('of progress counts iterations once there are any', () => {
    assert.equal(describeProgress(boardOf({ A: {}, B: {} })), '0/2 done');
    assert.equal(
      describeProgress(boardOf({ A: {}, B: {} }, [...landed('A'), ...stuck('B')])),
      'iteration 2 · 1/2 done',
    );
  });

  it('of a need counts the attempts', () => {
    assert.equal(describeNeed(need, boardOf({ A: {} }, stuck('A')).cards[0]), 'Failed 1 attempt');
  });

  it('of usage leaves out what is unknown, and never calls a cost nothing', () => {
    assert.deepEqual(describeUsage({ costUsd: 0, tokens: 0 }), []);
    assert.deepEqual(describeUsage({ costUsd: 0.416, tokens: 1_234_567 }), ['1.2M tokens', '$0.42']);
    assert.deepEqual(describeUsage({ costUsd: 0.001, tokens: 0 }), ['<$0.01']);
  });

  it("of a failure with no place ends in the output's last line", () => {
    const { file, message } = logDiagnostic(failureOf({ output: 'building\r\nout of memory\r\n' }), 'check.log');
    assert.deepEqual([file, message], ['check.log', 'The check failed. out of memory']);
  });

  it('of an unexpected error ends its sentence once', () => {
    const told = ['Disk full', 'Disk full.\n', 'Is it on?'].map((text) => describeProblem(toProblem(new Error(text))));
    assert.deepEqual(
      told,
      ['Disk full.', 'Disk full.', 'Is it on?'].map((cause) => `${cause} Fix the problem and try again.`),
    );
  });
});
