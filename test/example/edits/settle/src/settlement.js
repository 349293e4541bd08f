/** The payments that leave everyone even. Whoever owes the most pays whoever is owed the most, until nobody owes. */
export function settle(balances) {
  const left = balances.map((balance) => ({ ...balance }));
  const payments = [];
  while (left.some(({ cents }) => cents < 0) && left.some(({ cents }) => cents > 0)) {
    left.sort((a, b) => a.cents - b.cents);
    const debtor = left[0];
    const creditor = left.at(-1);
    const cents = Math.min(-debtor.cents, creditor.cents);
    payments.push({ from: debtor.friend, to: creditor.friend, cents });
    debtor.cents += cents;
    creditor.cents -= cents;
  }
  return payments;
}
