import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { hostPath } from '../../scripts/wine.js';
import { toolPath } from '../support/tools';
import type { Windows } from './windows';

const TOOLS = ['spirv-opt', 'spirv-val', 'glslangValidator'];

interface Call {
  readonly args: string[];
  readonly cwd: string;
  /** In Base64. */
  readonly input: string;
}

/**
 * A Vulkan SDK of batch files. Each has this machine's tool do the work, which then acts as a build for Windows does:
 * it ends each line with CRLF, also within a string, and has no timer.
 */
export class Sdk {
  readonly folder = 'C:\\Größe & Co\\Vulkan SDK';
  readonly bin = `${this.folder}\\bin`;
  private readonly server = createServer((request, response) => {
    const name = TOOLS.find((tool) => request.url === `/${tool}`)!;
    void json(request).then((call) => response.end(JSON.stringify(answer(name, call as Call))));
  });

  async install(windows: Windows) {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    for (const name of TOOLS) windows.batchTool(`${this.bin}\\${name}`, this.script(name));
  }

  /** JavaScript that acts as the tool. */
  script(name: string) {
    return `const args = process.argv.slice(2);
      const input = args.includes('-') ? require('fs').readFileSync(0, 'base64') : '';
      const url = 'http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${name}';
      require('http').request(url, { method: 'POST', agent: false }, async (response) => {
        const { status, stdout, stderr } = await require('stream/consumers').json(response);
        process.stdout.write(stdout);
        process.stderr.write(stderr);
        process.exitCode = status;
      }).end(JSON.stringify({ args, cwd: process.cwd(), input }));`;
  }

  close() {
    this.server.close();
  }
}

function answer(name: string, { args, cwd, input }: Call) {
  const ownArgs = args
    .filter((arg) => arg !== '--time-report')
    .map((arg) => arg.replace(/C:\\.*/, hostPath).replace(/^\.\\/, './'));
  const { status, stdout, stderr } = spawnSync(toolPath(name), ownArgs, {
    cwd: hostPath(cwd),
    input: Buffer.from(input, 'base64'),
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { status, stdout: stdout.replaceAll('\n', '\r\n'), stderr: stderr.replaceAll('\n', '\r\n') };
}
