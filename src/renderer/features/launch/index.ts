import type { Feature } from '../../platform/features';
import { AnotherPipelineButton, BranchButton, ParentLink } from './Branching';
import { DropTarget } from './DropTarget';
import { RunAgainOffer } from './RunAgainOffer';
import { RunDialog } from './RunDialog';
import { FailureMark, FailureNotice, FlagsChip, OptimizerChip, Warnings } from './RunFacts';

export const launch: Feature = {
  slots: {
    dialogs: [RunDialog, DropTarget],
    sessionTitle: [OptimizerChip, FlagsChip, ParentLink],
    sessionTools: [AnotherPipelineButton],
    passHeading: [BranchButton],
    passMarks: [FailureMark],
    notices: [FailureNotice, RunAgainOffer, Warnings],
  },
};
