import type { UseQueryOptions } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import { createContext, use, useMemo, type ComponentType, type ReactNode } from 'react';
import type { Session } from '../../main/store/history/session';

/** A tab of a session's panes. */
export interface View {
  readonly name: string;
  readonly label: string;
  readonly icon: LucideIcon;
  readonly View: ComponentType;
  /** Whether it can also show two sessions beside each other. */
  readonly isComparable?: boolean;
}

/** What the window shows at `#/name/id/id…`. */
export interface Screen {
  readonly name: string;
  readonly Screen: ComponentType<{ ids: readonly number[] }>;
  /** Its entry in the menu. One without is about a session, and needs an id. */
  readonly menu?: { readonly label: string; readonly icon: LucideIcon };
}

/** In the palette while a session is open, and a button of the top bar. */
export interface SessionCommand {
  readonly title: string;
  readonly icon: LucideIcon;
  readonly run: (session: Session) => void;
}

/** Stands beside the panes while it is open. */
export interface SidePanel {
  readonly name: string;
  readonly Panel: ComponentType;
}

/** A session's module, by the last pass that changed it. */
export interface Measured {
  readonly sessionId: number;
  readonly changedAt: number;
}

/** An estimate that the timeline and the charts of a comparison can show for each pass. */
export interface Plot {
  readonly name: string;
  readonly label: string;
  /** Undefined for a module that has no such figure. */
  readonly measure: (module: Measured) => Promise<number | undefined>;
}

/** Stands in the gutter of the code, at the instructions whose uids the query gives. */
export interface RowMark {
  readonly query: (sessionId: number) => UseQueryOptions<ReadonlySet<number>>;
  readonly Mark: ComponentType;
}

export type FileSource = { readonly file: File } | { readonly path: string };

/** The places where a component can stand, each with the props that it gets there. */
interface Slots {
  /** On every screen. */
  dialogs: object;
  topBar: object;
  besideStart: object;
  /** In the top bar of a session: on the left, and on the right. */
  sessionTitle: object;
  sessionTools: object;
  comparisonTools: object;
  passHeading: object;
  /** In a row of the timeline. */
  passMarks: { pass: number };
  notices: object;
  /** In the Analysis and GPU views. */
  aboveFigures: object;
  /** In the Analysis view. */
  aboveEstimates: { entryIndex: number };
  /** They draw nothing, and last as long as the session is open. Each sets its overlay with `setOverlay`. */
  overlays: object;
}

/** What a folder of `features` contributes. Contributions of one kind stand in the order of the list of features. */
export interface Feature {
  readonly views?: readonly View[];
  readonly screens?: readonly Screen[];
  readonly commands?: readonly SessionCommand[];
  readonly sidePanels?: readonly SidePanel[];
  /** Each is given the panes, and adds something around them. */
  readonly docks?: readonly ComponentType<{ children: ReactNode }>[];
  readonly plots?: readonly Plot[];
  readonly rowMarks?: readonly RowMark[];
  /** Each is offered the files that the user opens, and says whether it took them. What none takes is a shader. */
  readonly importers?: readonly ((sources: readonly FileSource[]) => Promise<boolean>)[];
  readonly slots?: { readonly [Name in keyof Slots]?: readonly ComponentType<Slots[Name]>[] };
}

export const FeaturesContext = createContext<readonly Feature[]>([]);

type Contribution<Kind extends keyof Feature> = Feature[Kind] extends readonly (infer Item)[] | undefined
  ? Item
  : never;

export function useContributions<Kind extends Exclude<keyof Feature, 'slots'>>(kind: Kind): Contribution<Kind>[] {
  const features = use(FeaturesContext);
  return useMemo(() => features.flatMap((feature) => (feature[kind] ?? []) as Contribution<Kind>[]), [features, kind]);
}

export function Slot<Name extends keyof Slots>({ name, ...props }: { name: Name } & Slots[Name]): ReactNode {
  return use(FeaturesContext)
    .flatMap(({ slots }) => (slots?.[name] ?? []) as ComponentType[])
    .map((Part, index) => <Part key={index} {...props} />);
}
