import assert from 'node:assert/strict';
import { test } from 'node:test';
import { balances } from '../src/balances.js';
import { readBill } from '../src/bill.js';
import { sum } from '../src/money.js';

test('a friend who paid nothing owes a whole share', () => {
  assert.deepEqual(balances(readBill('Rat paid 10 for lunch\nMole came too')), [
    { friend: 'Rat', cents: 500 },
    { friend: 'Mole', cents: -500 },
  ]);
});

test('balances add up to zero, even when the total does not divide', () => {
  const bill = readBill('Rat paid 10 for lunch\nMole came too\nBadger came too');
  assert.equal(sum(balances(bill).map(({ cents }) => cents)), 0);
});
