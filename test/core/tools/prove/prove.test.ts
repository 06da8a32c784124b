// In one file, so that z3 is loaded once.
import { describeMeanings } from './meanings';
import { describeModuleProofs } from './modules';
import { describeRuleProofs } from './rules';
import { sharedSolver } from './solver';

const solver = sharedSolver();
describeMeanings(solver);
describeRuleProofs(solver);
describeModuleProofs(solver);
