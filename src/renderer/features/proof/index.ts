import './proof.css';
import type { Feature } from '../../platform/features';
import { ProofNotice, ProveButton } from './Proof';

export const proof: Feature = { slots: { passHeading: [ProveButton], notices: [ProofNotice] } };
