// Installs the programs that the tests need. It uses no package, so setup.js runs it beside `npm ci` and the build.
import { spawnSync } from 'node:child_process';
import {
  findChromium,
  findCpuDrivers,
  findOlderOptimizer,
  findTool,
  hasRenderDoc,
  OLDER_SPIRV_TOOLS_VERSION,
  SPIRV_TOOLS_VERSION,
  toolsDirectory,
  toolsPrefix,
} from './find-tool.js';
import { aptInstall, condaCreate, must, run } from './installers.js';

const TOOLS = ['spirv-as', 'spirv-dis', 'spirv-val', 'spirv-opt', 'glslangValidator'];

/** What only some suites need, with Debian's packages and Homebrew's. */
const OTHERS = [
  {
    name: "Mesa's lavapipe and RADV",
    isThere: () => findCpuDrivers().length > 0,
    apt: ['mesa-vulkan-drivers', 'libvulkan1'],
  },
  { name: 'spirv-cross', isThere: () => findTool('spirv-cross'), apt: ['spirv-cross'], brew: 'spirv-cross' },
  { name: 'glslc', isThere: () => findTool('glslc'), apt: ['glslc'], brew: 'shaderc' },
  { name: 'RenderDoc and vkcube', isThere: hasRenderDoc, apt: ['python3-renderdoc', 'vulkan-tools', 'xvfb', 'xauth'] },
];

installTools();
installOthers();
// Older releases of Debian have no headless shell. Without either, setup.js turns to Playwright's download.
for (const name of ['chromium-headless-shell', 'chromium']) if (!findChromium()) aptInstall(name);

function installRelease(version, ...others) {
  condaCreate(toolsPrefix(version), `spirv-tools=${version}`, ...others);
}

function installTools() {
  const hasAll = () => TOOLS.every(findTool);
  if (!TOOLS.every((name) => findTool(name)?.startsWith(toolsDirectory)))
    installRelease(SPIRV_TOOLS_VERSION, 'glslang');
  if (!findOlderOptimizer()) installRelease(OLDER_SPIRV_TOOLS_VERSION);
  if (!hasAll()) aptInstall('spirv-tools', 'glslang-tools');
  if (!hasAll() && findTool('brew')) run('brew', ['install', 'spirv-tools', 'glslang']);
  const advice = `Install micromamba and run this again, or put SPIRV-Tools ${SPIRV_TOOLS_VERSION} and glslang on PATH; the Vulkan SDK has both.`;
  must(hasAll(), `The tests need ${TOOLS.filter((name) => !findTool(name)).join(', ')}. ${advice}`);

  const version = /SPIRV-Tools v?(\d+\.\d+)/.exec(
    spawnSync(findTool('spirv-val'), ['--version'], { encoding: 'utf8' }).stdout,
  )?.[1];
  if (version !== SPIRV_TOOLS_VERSION) {
    console.error(`warning: tests that compare with SPIRV-Tools may fail with its version ${version}. ${advice}`);
  }
}

function installOthers() {
  const missing = () => OTHERS.filter(({ isThere }) => !isThere());
  if (missing().length > 0) aptInstall(...missing().flatMap(({ apt }) => apt));
  for (const { brew } of missing()) if (brew && findTool('brew')) run('brew', ['install', brew]);
  for (const { name, apt } of missing())
    console.error(`warning: some tests need ${name}, which apt has as ${apt.join(' and ')}.`);
}
