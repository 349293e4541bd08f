import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { balances } from './balances.js';
import { readBill } from './bill.js';
import { formatMoney, sum } from './money.js';
import { settle } from './settlement.js';
import { addTip } from './tip.js';

const { values, positionals } = parseArgs({
  options: { tip: { type: 'string', default: '0' } },
  allowPositionals: true,
});
const bill = addTip(readBill(readFileSync(positionals[0], 'utf8')), Number(values.tip));

console.log(`Total: ${formatMoney(sum(bill.expenses.map(({ cents }) => cents)))}`);
for (const { from, to, cents } of settle(balances(bill))) {
  console.log(`${from} pays ${to} ${formatMoney(cents)}`);
}
