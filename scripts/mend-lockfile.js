// better-sqlite3 ships its binaries, and says `"gypfile": false` so that npm does not run node-gyp, which needs Python.
// `npm ci` reads only the lockfile, from which npm drops that field whenever it writes it. So npm runs this afterwards.
import { readFileSync, writeFileSync } from 'node:fs';

const path = new URL('../package-lock.json', import.meta.url);
const lockfile = JSON.parse(readFileSync(path, 'utf8'));
const driver = lockfile.packages['node_modules/better-sqlite3'];
if (driver.gypfile !== false) {
  driver.gypfile = false;
  writeFileSync(path, `${JSON.stringify(lockfile, undefined, 2)}\n`);
}
