// Importing this ends a script on a Node that cannot build. It runs before any package is installed.
import { readFileSync } from 'node:fs';

const { node: range } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')).engines;
const [major, minor] = process.versions.node.split('.').map(Number);

/** Of the forms `^20.19` and `>=22.12`. */
function admits(part) {
  const [leastMajor, leastMinor] = part.match(/\d+/g).map(Number);
  return major === leastMajor ? minor >= leastMinor : major > leastMajor && part.includes('>=');
}

if (!range.split('||').some(admits)) {
  console.error(`SpirScope needs Node ${range.replace('||', 'or')}, and this is ${process.versions.node}.`);
  process.exit(1);
}
