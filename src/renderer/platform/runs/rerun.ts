import type { Session } from '../../../main/store/history/session';
import { api, bodyOf } from '../client';
import { CUSTOM, passesOf } from './draft';
import { openShader, startRun, useLauncher, type Shader } from './launcher';
import type { Rerun } from '../../../main/toolchains/optimizers/rerun';

/** The session's optimizer, as far as this machine has it. Without an answer, the dialog says why. */
async function findOptimizer({ id }: Session, shader: Shader): Promise<Rerun | undefined> {
  try {
    return await bodyOf(api.optimizers.rerun.$get({ query: { session: String(id) } }));
  } catch (error) {
    openShader(shader);
    useLauncher.setState({ error: (error as Error).message });
    return undefined;
  }
}

/** Asks for another pipeline to run on a session's input. */
export async function openInput(session: Session): Promise<void> {
  const { id, fileName } = session;
  const shader: Shader = { source: { kind: 'session', id }, name: fileName, origin: `The input of session ${id}` };
  const rerun = await findOptimizer(session, shader);
  if (rerun) openShader(shader, rerun.note, { optimizer: rerun.optimizer });
}

/** Offers the passes after one for editing, to run as a new session on the module that it left. */
export async function openBranch(session: Session, pass: number): Promise<void> {
  const { id, fileName, flags, passes, targetEnv = '' } = session;
  const origin =
    pass === 0 ? `The input of session ${id}` : `Session ${id} after pass ${pass}, ${passes[pass - 1].name}`;
  const shader: Shader = { source: { kind: 'branch', id, pass }, name: fileName, origin };
  const rerun = await findOptimizer(session, shader);
  if (!rerun) return;
  const rest = rerun.passFlags.slice(pass);
  const leftOut = rest.includes(null) ? `Pass ${pass + rest.indexOf(null) + 1} has no flag, and is left out.` : '';
  openShader(shader, `${rerun.note ?? ''} ${leftOut}`.trim(), {
    optimizer: rerun.optimizer,
    preset: CUSTOM,
    passes: passesOf(rest.filter((flag) => flag !== null)),
    targetEnv,
    skipsValidation: flags.includes('--skip-validation'),
    otherFlags: rerun.options.join(' '),
  });
}

/** Runs a session's flags on its file again. If the optimizer is no longer the same, the user is asked first. */
export async function runAgain(session: Session, path: string, maxInputBytes: number): Promise<void> {
  const { fileName, flags, compilation } = session;
  const shader: Shader = {
    source: { kind: 'path', path },
    name: fileName,
    origin: path,
    compile: compilation?.options,
    flags,
    rerunOf: session.id,
  };
  const rerun = await findOptimizer(session, shader);
  if (!rerun) return;
  openShader(shader, rerun.note, { optimizer: rerun.optimizer });
  if (!rerun.note) await startRun(shader, [...flags], maxInputBytes);
}
