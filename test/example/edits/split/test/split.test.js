import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from '../src/split.js';

test('an amount that divides evenly gives equal shares', () => {
  assert.deepEqual(split(1200, 3), [400, 400, 400]);
});

test('no cent is lost', () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333]);
  assert.deepEqual(split(2, 4), [1, 1, 0, 0]);
});
