/** 1250 becomes "$12.50". */
export function formatMoney(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}

export function sum(amounts) {
  return amounts.reduce((total, cents) => total + cents, 0);
}
