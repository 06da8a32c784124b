// Runs the dispatches of vulkan.ts.
import { COMPUTE, makeBuffer, makeComputePipeline, makeSet, serve, submit } from './vulkan-device.js';

const STORAGE_BUFFER = 7;

await serve((/** @type {import('./vulkan').Dispatch} */ { words, buffer, workgroups }) => {
  const { handle, size, read } = makeBuffer(buffer);
  const { sets, layout } = makeSet([{ binding: 0, element: 0, type: STORAGE_BUFFER, buffers: [handle, 0n, size] }]);
  submit((command) => {
    command('BindPipeline', COMPUTE.bindPoint, makeComputePipeline(words, layout));
    command('BindDescriptorSets', COMPUTE.bindPoint, layout, 0, 1, sets, 0, null);
    command('Dispatch', workgroups, 1, 1);
  });
  return new BigUint64Array(read());
});
