import type { ReactNode } from 'react';
import { Slot } from '../platform/features';
import { useSetup } from '../platform/queries';
import { useSession } from '../session/store';
import { FunctionPicker } from '../widgets/FunctionPicker';
import { PassStepper } from '../widgets/passes';
import { passTitle } from './Timeline';

/** Names the pass that the views show. */
export function PassHeading(): ReactNode {
  const known = useSetup().passes;
  const { passes } = useSession((state) => state.session);
  const shown = useSession((state) => state.moment.pass);
  const wanted = useSession((state) => state.wanted.pass);

  const pass = shown > 0 ? passes[shown - 1] : undefined;
  const description = pass ? known.find(({ name }) => name === pass.name)?.description : 'The module before any pass.';
  return (
    <header className="pass-heading row" aria-busy={shown !== wanted}>
      <PassStepper last={passes.length} />
      <h2 data-pass={shown}>{pass ? passTitle(pass) : 'Input'}</h2>
      <p className="muted grow truncate" title={description}>
        {description}
      </p>
      <Slot name="passHeading" />
      <FunctionPicker />
    </header>
  );
}
