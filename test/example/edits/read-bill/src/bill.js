const PAID = /^(.+?) paid (\d+(?:\.\d\d?)?) for (.+)$/;
const CAME = /^(.+) came too$/;

/** Reads lines like "Rat paid 31.50 for the hamper" and "Badger came too". */
export function readBill(text) {
  const friends = new Set();
  const expenses = [];
  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.trim();
    if (line === '') continue;
    const [, friend, amount, what] = PAID.exec(line) ?? CAME.exec(line) ?? [];
    if (!friend) throw new Error(`Line ${index + 1} makes no sense: ${line}`);
    friends.add(friend);
    if (amount) expenses.push({ payer: friend, cents: Math.round(Number(amount) * 100), what });
  }
  return { friends: [...friends], expenses };
}
