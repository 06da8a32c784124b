// Stands in for a driver's process. The request's second element says what to do.
process.on('message', ([, order]) => {
  if (order === 'hang') return;
  if (order === 'grow') return void process.send({ stop: 'grew too large' });
  if (order !== 'crash') return void process.send({ value: process.pid });
  process.stderr.write('assertion\n  failed\n', () => process.kill(process.pid, 'SIGKILL'));
});
