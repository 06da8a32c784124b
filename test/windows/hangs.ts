import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { expect } from '@playwright/test';
import type { Sdk } from './sdk';

/** Counts the programs that hang. Each holds a connection for as long as it lives, and ends with the test. */
export class Hangs {
  startedCount = 0;
  private readonly alive = new Set<Socket>();
  private readonly server = createServer((socket) => {
    this.startedCount++;
    this.alive.add(socket);
    socket.on('error', () => undefined).on('close', () => this.alive.delete(socket));
    socket.resume();
  });

  async listen() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
  }

  /** JavaScript that hangs. */
  get script() {
    return `require('net').connect(${(this.server.address() as AddressInfo).port}, '127.0.0.1').resume();`;
  }

  /** A spirv-opt that tells its version and its flags, and hangs on all else. */
  optimizer(sdk: Sdk) {
    return `if (/^--(version|help)$/.test(process.argv[2])) { ${sdk.script('spirv-opt')} } else ${this.script}`;
  }

  expectAlive(count: number) {
    return expect.poll(() => this.alive.size).toBe(count);
  }

  close() {
    for (const socket of this.alive) socket.end();
    this.server.close();
  }
}
