import type { ReactNode } from 'react';
import type { GpuChoice } from '../../../main/features/gpu/models';
import { useGpuView, useMomentGpus } from './state';
import { Tiles } from './Tiles';

/** Leads a view of estimates, where there is a target. */
export function RealFigures({ entryIndex }: { entryIndex: number }): ReactNode {
  const { gpu } = useMomentGpus();
  return gpu && <Figures gpu={gpu} entryIndex={entryIndex} />;
}

function Figures({ gpu, entryIndex }: { gpu: GpuChoice; entryIndex: number }): ReactNode {
  const { view, error, isStale } = useGpuView(gpu, false);
  const entry = view?.entries.at(entryIndex);
  const failure = error?.message ?? view?.after.failure ?? entry?.after?.failure;
  return (
    <section className="real-figures" aria-label={`On ${gpu.name}`}>
      <h3 className="section-title">On {gpu.name}</h3>
      <div className="gpu-result" aria-busy={isStale}>
        {entry && !failure ? (
          <Tiles entry={entry} />
        ) : (
          <p className="muted">{failure ? `No figures: ${failure}` : 'Compiling…'}</p>
        )}
      </div>
      <h3 className="section-title">Estimates from the SPIR-V</h3>
    </section>
  );
}
