import { join, sep } from 'node:path';
import { version } from '../../../../package.json';
import { MAX_INPUT_BYTES } from '../../../core/base/limits';
import { builtInCatalog, type Catalog } from '../../toolchains/optimizers/catalog';
import { DEFAULT_TIME_LIMIT_SECONDS } from '../../toolchains/optimizer';
import type { Host } from '../../platform/api/host';
import { SAMPLES, type Sample } from './samples';

/** What the page must know that does not change while the host runs. The catalog is the built-in optimizer's. */
export interface Setup extends Catalog {
  readonly host: Host['kind'];
  readonly version: string;
  /** Where the path field starts. */
  readonly folder: string;
  readonly maxInputBytes: number;
  /** For an external optimizer, unless a run gives its own. */
  readonly timeLimitSeconds: number;
  readonly samples: readonly Sample[];
}

export function setupOf(host: Host): Setup {
  return {
    host: host.kind,
    version,
    folder: join(process.cwd(), sep),
    maxInputBytes: MAX_INPUT_BYTES,
    timeLimitSeconds: DEFAULT_TIME_LIMIT_SECONDS,
    ...builtInCatalog(),
    samples: SAMPLES,
  };
}
