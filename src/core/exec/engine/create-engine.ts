import type { Input } from '../resources/input';
import type { Shader } from '../shader/shader';
import type { Engine, EngineOptions } from './engine';
import { InterpretedEngine } from './interpreted';
import { stageOf } from './stage';

/** Only for host workers: the page's content security policy forbids generated code. */
export function createEngine(shader: Shader, input: Input, options: EngineOptions = {}): Engine {
  return new InterpretedEngine(stageOf(shader, input, options), options);
}
