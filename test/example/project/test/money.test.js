import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatMoney, sum } from '../src/money.js';

test('money is shown with two decimals', () => {
  assert.equal(formatMoney(1250), '$12.50');
  assert.equal(formatMoney(5), '$0.05');
});

test('amounts add up', () => {
  assert.equal(sum([1250, 5]), 1255);
  assert.equal(sum([]), 0);
});
