import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Slot } from '../platform/features';
import { useSetup } from '../platform/queries';
import { useSession } from '../session/store';
import { IconButton } from '../ui/IconButton';
import { FunctionPicker } from '../widgets/FunctionPicker';
import { passTitle } from './Timeline';

/** Names the pass that the views show. */
export function PassHeading(): ReactNode {
  const known = useSetup().passes;
  const { passes } = useSession((state) => state.session);
  const shown = useSession((state) => state.moment.pass);
  const wanted = useSession((state) => state.wanted.pass);
  const step = useSession((state) => state.step);
  const pass = shown > 0 ? passes[shown - 1] : undefined;
  const description = pass ? known.find(({ name }) => name === pass.name)?.description : 'The module before any pass.';
  return (
    <header className="pass-heading row" aria-busy={shown !== wanted}>
      <div className="stepper">
        <IconButton
          icon={ChevronLeft}
          label="Previous pass"
          shortcut="←"
          disabled={wanted === 0}
          onClick={() => step(-1)}
        />
        <IconButton
          icon={ChevronRight}
          label="Next pass"
          shortcut="→"
          disabled={wanted === passes.length}
          onClick={() => step(1)}
        />
      </div>
      <h2 data-pass={shown}>{pass ? passTitle(pass) : 'Input'}</h2>
      <p className="muted grow truncate" title={description}>
        {description}
      </p>
      <Slot name="passHeading" />
      <FunctionPicker />
    </header>
  );
}
