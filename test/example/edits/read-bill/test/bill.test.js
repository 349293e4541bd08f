import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readBill } from '../src/bill.js';

test('a payment becomes an expense in cents', () => {
  const { expenses } = readBill('Rat paid 31.50 for the hamper');
  assert.deepEqual(expenses, [{ payer: 'Rat', cents: 3150, what: 'the hamper' }]);
});

test('each friend is listed once, whether or not they paid', () => {
  const { friends, expenses } = readBill('Rat paid 3 for buns\n\nBadger came too\nRat paid 2 for jam\n');
  assert.deepEqual(friends, ['Rat', 'Badger']);
  assert.equal(expenses.length, 2);
});

test('a line that makes no sense is named', () => {
  assert.throws(() => readBill('Badger came too\nToad bought a motor car'), /Line 2/);
});
