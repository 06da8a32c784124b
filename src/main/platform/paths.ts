import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// A package can import itself by name, so this is right from the sources and from every bundle.
export const packageRoot = dirname(createRequire(import.meta.url).resolve('spirscope/package.json'));

/** The built page: index.html and its assets. */
export const pageDirectory = join(packageRoot, 'out', 'renderer');
export const resourcesDirectory = join(packageRoot, 'resources');
/** src/main/hosts/worker/worker.ts, bundled. */
export const workerBundle = join(packageRoot, 'out', 'node', 'worker.cjs');
/** src/main/toolchains/drivers/child.ts, bundled. */
export const driverBundle = join(packageRoot, 'out', 'node', 'driver.cjs');
/** src/main/hosts/desktop/preload.ts, bundled. */
export const preloadBundle = join(packageRoot, 'out', 'preload', 'index.cjs');
