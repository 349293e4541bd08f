import { sum } from './money.js';
import { split } from './split.js';

/** What each friend paid, less their share. Those who owe have a negative balance. */
export function balances({ friends, expenses }) {
  const shares = split(sum(expenses.map(({ cents }) => cents)), friends.length);
  return friends.map((friend, index) => {
    const paid = expenses.filter(({ payer }) => payer === friend).map(({ cents }) => cents);
    return { friend, cents: sum(paid) - shares[index] };
  });
}
