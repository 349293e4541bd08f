import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

function print(...args) {
  const output = execFileSync(process.execPath, ['src/main.js', 'picnic.txt', ...args], { encoding: 'utf8' });
  return output.trim().split('\n');
}

test('the picnic is settled', () => {
  assert.deepEqual(print(), [
    'Total: $88.75',
    'Badger pays Toad $22.18',
    'Mole pays Rat $9.31',
    'Mole pays Toad $3.63',
  ]);
});

test('a tip is added to the total', () => {
  assert.equal(print('--tip', '10')[0], 'Total: $97.63');
});
