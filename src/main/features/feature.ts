import type { Command } from 'commander';
import type { HonoBase } from 'hono/hono-base';
import type { Task } from '../platform/jobs/task';
import type { ViewServices } from '../sessions/view-server';
import type { Services } from './services';

/** What a folder of `features` contributes. Every process reads this, so it imports all else only when asked. */
export interface Feature {
  readonly commands?: () => Promise<{ addCommands: (program: Command) => void }>;
  readonly tasks?: Readonly<Record<string, Task>>;
  /** By their path below /api. */
  readonly routes?: Readonly<Record<string, (services: Services) => Promise<HonoBase>>>;
  /** Likewise, those that read a module or a trace. They run on the thread that owns the open sessions, and give JSON or bytes. */
  readonly views?: Readonly<Record<string, (services: ViewServices) => Promise<HonoBase>>>;
}
