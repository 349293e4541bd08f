/** Returns the bill with a tip on each expense. */
export function addTip(bill, percent) {
  if (!Number.isFinite(percent) || percent < 0) throw new RangeError('A tip is a percentage, from 0 up.');
  const expenses = bill.expenses.map((expense) => ({
    ...expense,
    cents: expense.cents + Math.round((expense.cents * percent) / 100),
  }));
  return { ...bill, expenses };
}
