import assert from 'node:assert/strict';
import { findMisspellings } from '../../../src/sprint/stories/key-spelling';
import { STORY_KEYS } from '../../../src/sprint/stories/stories';
import { cases } from '../../support/builders';
import { createProject } from '../../support/engine/project';
import type { Refusal } from '../../support/problems';

const judge = (keys: string) =>
  findMisspellings(keys.split(' '), STORY_KEYS)
    .map(({ meant, isError }) => `${isError ? '!' : ''}${meant}`)
    .join(' ');

cases<[string, string]>('keys of a story', ([keys, result]) => assert.equal(judge(keys), result), {
  'are errors where dependencies would be lost': [
    'dependOn depends-on DependsOn dependesOn',
    '!dependsOn !dependsOn !dependsOn !dependsOn',
  ],
  'are errors where criteria would be lost': [
    'acceptanceCriterias acceptenceCriteria',
    '!acceptanceCriteria !acceptanceCriteria',
  ],
  'are warnings beside the real key': ['dependOn depends_on', 'dependsOn'],
  "are warnings if they are another tool's word": ['dependencies criteria', 'dependsOn acceptanceCriteria'],
  'are warnings for the other keys': [
    'note chekc prority pass descripton may_change',
    'notes check priority passes description mayChange',
  ],
  'are legal if they are other words': [
    'owner status type tags step tests files phase dependents estimate $comment',
    '',
  ],
});

describe('a misspelt key', () => {
  it('stops a run and fails Doctor on an open story, and on no other', async () => {
    const project = createProject({ stories: [{ id: 'B', dependOn: ['A'], prority: 1 }, 'A'] });
    const refusal: Refusal = ['unknown-key', /stories\.json:\d+/, '"dependOn"', 'B', '"dependsOn"'];
    await project.refuses('run', ...refusal);
    await project.refuses(['run', '--dry-run'], ...refusal);
    const doctor = project.ralph('doctor');
    assert.notEqual(await doctor.ended, 0);
    assert.match(doctor.stdout, /"dependOn" in B[^]*"prority" in B/);

    project.writeStories([
      { id: 'B', dependOn: ['A'], passes: true },
      { id: 'A', prority: 1 },
    ]);
    assert.match((await project.ralph('run').exits(0)).stdout, /"prority" in A/);
  });
});
