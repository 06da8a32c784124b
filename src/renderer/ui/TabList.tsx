import { ChevronDown, type LucideIcon } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useLayoutEffect, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { ChoiceMenu } from './ChoiceMenu';
import { fittingTabs, type TabWidths } from './tab-fitting';

interface Tab {
  readonly value: string;
  readonly label: string;
  readonly icon: LucideIcon;
  readonly attributes?: ComponentProps<'button'>;
}

interface Props {
  readonly label: string;
  readonly tabs: readonly Tab[];
  /** As the `Tabs.Root` around it has them. */
  readonly value: string;
  readonly onChange: (value: string) => void;
}

/** The tabs that fit, of which the current one is always one, and a menu of the others. */
export function TabList({ label, tabs, value, onChange }: Props): ReactNode {
  const bar = useRef<HTMLDivElement>(null);
  const [widths, setWidths] = useState<TabWidths>();
  useLayoutEffect(() => {
    const element = bar.current!;
    // What is left out keeps its size, so it can be measured.
    const parts = [element, element.querySelector('.more-tabs')!, ...element.querySelectorAll('[role=tab]')];
    const observer = new ResizeObserver(() => {
      const [room, menu, ...ofTabs] = parts.map((part) => part.getBoundingClientRect().width);
      flushSync(() => setWidths({ room, menu, tabs: ofTabs }));
    });
    for (const part of parts) observer.observe(part);
    return () => observer.disconnect();
  }, [tabs.length]);

  const fits =
    widths &&
    fittingTabs(
      widths,
      tabs.findIndex((tab) => tab.value === value),
    );
  const others = tabs.filter((_, index) => fits?.[index] === false);
  return (
    <div ref={bar} className="tab-bar grow">
      <Tabs.List className="tabs" aria-label={label}>
        {tabs.map((tab) => (
          <Tabs.Trigger key={tab.value} {...tab.attributes} value={tab.value} disabled={others.includes(tab)}>
            <tab.icon size={14} />
            {tab.label}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <ChoiceMenu choices={others} value={undefined} onChange={onChange}>
        <button
          type="button"
          className="more-tabs"
          aria-label={`More ${label.toLowerCase()}`}
          disabled={others.length === 0}
        >
          More
          <ChevronDown size={13} />
        </button>
      </ChoiceMenu>
    </div>
  );
}
