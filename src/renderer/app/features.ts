import { analysis } from '../features/analysis';
import { bisection } from '../features/bisection';
import { cfg } from '../features/cfg';
import { code } from '../features/code';
import { compare } from '../features/compare';
import { debugging } from '../features/debugger';
import { decompiled } from '../features/decompiled';
import { defUse } from '../features/def-use';
import { dominators } from '../features/dominators';
import { editor } from '../features/editor';
import { gpu } from '../features/gpu';
import { history } from '../features/history';
import { inspector } from '../features/inspector';
import { launch } from '../features/launch';
import { picture } from '../features/picture';
import { problems } from '../features/problems';
import { proof } from '../features/proof';
import { scene } from '../features/scene';
import { search } from '../features/search';
import { settings } from '../features/settings';
import { shrink } from '../features/shrink';
import { source } from '../features/source';
import { start } from '../features/start';
import { steps } from '../features/steps';
import { survey } from '../features/survey';
import type { Feature } from '../platform/features';
import { SessionScreen } from './SessionScreen';

/** Tabs, menus and buttons stand in this order. */
export const FEATURES: readonly Feature[] = [
  start,
  history,
  code,
  decompiled,
  picture,
  cfg,
  dominators,
  defUse,
  source,
  debugging,
  editor,
  steps,
  search,
  scene,
  inspector,
  compare,
  survey,
  analysis,
  gpu,
  bisection,
  shrink,
  proof,
  launch,
  problems,
  settings,
  { screens: [{ name: 'session', Screen: SessionScreen }] },
];
