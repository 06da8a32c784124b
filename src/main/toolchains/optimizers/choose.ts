import { builtInOptimizer } from './built-in';
import { ExternalOptimizer } from '../spirv-opt/external';
import type { ExternalChoice, Optimizer } from '../optimizer';

/** Without a choice, the built-in one. */
export function optimizerFor(choice: ExternalChoice | undefined): Optimizer {
  return choice ? new ExternalOptimizer(choice) : builtInOptimizer;
}
