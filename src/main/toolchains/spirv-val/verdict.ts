import { NO_INST } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { verify, whatIsNotChecked, type Diagnostic, type VerifierOptions } from '../../../core/verifier';
import { askSpirvVal, type SpirvVal } from './spirv-val';

/** What one of the two checkers made of a module. */
export interface Check {
  readonly name: 'built-in' | 'spirv-val';
  readonly version: string | null;
  /** `partial` if it found no fault but left rules out; `none` if it did not judge. */
  readonly verdict: 'valid' | 'invalid' | 'partial' | 'none';
  /** Why it is `partial` or `none`. */
  readonly reason: string | null;
}

export interface Verdict {
  readonly diagnostics: readonly Diagnostic[];
  readonly checks: readonly Check[];
}

/** How spirv-val's reader stops at what it does not know, in a module that ours has read. */
const UNKNOWN_WORD =
  /^Invalid (opcode|[\w -]+ operand|extended instruction (import|number)|instruction Op\w+ starting at word)\b|^Invalid SPIR-V binary version|^Invalid \w+: \d+$/;
const UNKNOWN_FLAG = /USAGE: |Unrecognized /;

/** A fault that either checker finds makes a module invalid. `flags` are `options` as spirv-val takes them. */
export function judge(
  ir: Module,
  options: VerifierOptions,
  spirvVal: SpirvVal | undefined,
  flags: readonly string[],
): Verdict {
  const own = verify(ir, options);
  const reason = (own.length === 0 && whatIsNotChecked(ir)) || null;
  const builtIn: Check = {
    name: 'built-in',
    version: null,
    verdict: own.length > 0 ? 'invalid' : reason ? 'partial' : 'valid',
    reason,
  };
  const [peer, complaint] = consult(ir, spirvVal, flags);
  return { diagnostics: own.length > 0 || !complaint ? own : [complaint], checks: [builtIn, peer] };
}

function consult(ir: Module, spirvVal: SpirvVal | undefined, flags: readonly string[]): [Check, Diagnostic?] {
  const check = (verdict: Check['verdict'], reason: string | null = null): Check => ({
    name: 'spirv-val',
    version: spirvVal?.version ?? null,
    verdict,
    reason,
  });
  if (!spirvVal) return [check('none', 'it was not found')];
  const opinion = askSpirvVal(spirvVal, flags, ir.toWords());
  if (opinion.kind === 'valid') return [check('valid')];
  if (opinion.kind !== 'invalid' || !opinion.message) return [check('none', 'it crashed or ran out of time')];
  const { message, position } = opinion;
  if (UNKNOWN_FLAG.test(message)) return [check('none', `it is too old for ${flags.join(' ')}`)];
  if (UNKNOWN_WORD.test(message)) return [check('none', `it is too old for the module (${message})`)];
  const inst = ir.instructions()[position - 1] ?? NO_INST;
  return [check('invalid'), { inst, message: `spirv-val: ${message}` }];
}

/** Such as `accepted by the built-in checks; not checked by spirv-val: it was not found`. */
export function describeChecks(checks: readonly Check[]): string {
  const nameOf = ({ name, version }: Check): string =>
    name === 'built-in' ? 'the built-in checks' : `${name} ${version ?? ''}`.trim();
  const phrases = { invalid: 'refused', valid: 'accepted', partial: 'only partly checked', none: 'not checked' };
  return Object.entries(phrases)
    .flatMap(([verdict, phrase]) => {
      const agreed = checks.filter((check) => check.verdict === verdict);
      const reason = agreed.at(0)?.reason;
      return agreed.length > 0 ? `${phrase} by ${agreed.map(nameOf).join(' and ')}${reason ? `: ${reason}` : ''}` : [];
    })
    .join('; ');
}
