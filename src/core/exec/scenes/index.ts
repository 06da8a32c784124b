export { bindLeniently, bindScene, bindStages, type BoundScene, type SceneFault } from './bind';
export { specializationOf } from './constants';
export type { LoadedBinding, LoadedStage, NamedValue, LoadedScene } from './scene';
export { moduleOf } from './stages';
