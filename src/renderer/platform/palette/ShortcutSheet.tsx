import { group } from 'd3';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/IconButton';
import { closeOverlay, Keycaps } from '../../ui/command-controls';
import { commandGroups } from '../../ui/commands';

export function ShortcutSheet(): ReactNode {
  const sections = group(
    commandGroups().flatMap(({ name, scope, commands }) =>
      commands.filter(({ keys }) => keys).map((command) => ({ heading: scope ? `In ${name}` : name, ...command })),
    ),
    ({ heading }) => heading,
  );
  return (
    <>
      <header className="row">
        <h2>Keyboard shortcuts</h2>
        <p className="muted grow">A view’s keys are listed while it is open.</p>
        <IconButton icon={X} label="Close" onClick={closeOverlay} />
      </header>
      <div className="shortcut-columns">
        {Array.from(sections, ([heading, commands]) => (
          <section key={heading} aria-label={heading}>
            <h3 className="section-title">{heading}</h3>
            <dl>
              {commands.map(({ title, keys }) => (
                <div key={title} className="row">
                  <dt className="grow">{title}</dt>
                  {keys!.map((chord) => (
                    <dd key={chord}>
                      <Keycaps chord={chord} />
                    </dd>
                  ))}
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </>
  );
}
