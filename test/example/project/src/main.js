import { readFileSync } from 'node:fs';

const [file] = process.argv.slice(2);
console.log(readFileSync(file, 'utf8').trim());
