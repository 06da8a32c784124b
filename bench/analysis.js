// The figures of docs/performance.md: `node bench/analysis.js speed|scaling|reflection|planted|uniformity`.
const PARTS = ['speed', 'scaling', 'reflection', 'planted', 'uniformity'];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (!chosen.every((part) => PARTS.includes(part))) {
  console.error(`usage: node bench/analysis.js [${PARTS.join('] [')}]`);
  process.exit(2);
}
for (const part of chosen) await import(`./analysis/${part}.js`);
