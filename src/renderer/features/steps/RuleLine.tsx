import { ShieldCheck, ShieldQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeProof, type RuleProof } from '../../../core/tools/prove/rules/record';

/** The pattern that a step matched, and what was proved of it. One click selects the pattern, for copying. */
export function RuleLine({ line, proof }: { line: string; proof: RuleProof | null }): ReactNode {
  const Icon = proof?.status === 'proved' ? ShieldCheck : ShieldQuestionMark;
  return (
    <div className="rule-line" role="group" aria-label="Rule">
      <code className="mono">{line}</code>
      <span>
        <Icon size={12} /> {proof ? describeProof(proof) : 'This release has no proof of this form of the rule.'}
      </span>
    </div>
  );
}
