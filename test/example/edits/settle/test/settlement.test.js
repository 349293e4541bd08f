import assert from 'node:assert/strict';
import { test } from 'node:test';
import { balances } from '../src/balances.js';
import { readBill } from '../src/bill.js';
import { settle } from '../src/settlement.js';

const paymentsFor = (text) => settle(balances(readBill(text)));

test('the largest debt is paid first', () => {
  assert.deepEqual(paymentsFor('Toad paid 24 for the boat\nRat paid 6 for buns\nMole came too'), [
    { from: 'Mole', to: 'Toad', cents: 1000 },
    { from: 'Rat', to: 'Toad', cents: 400 },
  ]);
});

test('friends who are even pay nothing', () => {
  assert.deepEqual(paymentsFor('Rat paid 5 for buns\nMole paid 5 for jam'), []);
});
