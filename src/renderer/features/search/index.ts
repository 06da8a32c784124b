import type { Feature } from '../../platform/features';
import { BackAndForward } from './BackAndForward';
import { SearchBox } from './SearchBox';

export const search: Feature = { slots: { sessionTools: [BackAndForward, SearchBox], comparisonTools: [SearchBox] } };
