import { Halt } from './interpreter/state/results';
import type { Input } from './resources/input';
import type { Shader } from './shader/shader';
import { NotCompiled } from './engine/compiled/code/code';
import { CompiledEngine, isMalformed } from './engine/compiled/compiled-engine';
import type { Engine, EngineOptions } from './engine/engine';
import { InterpretedEngine } from './engine/interpreted';
import { stageOf } from './engine/stage';

/** For host workers. Where generated code is forbidden, as in the page, it gives the interpreter. */
export function createEngine(shader: Shader, input: Input, options: EngineOptions = {}): Engine {
  const stage = stageOf(shader, input, options);
  if (options.prefers === 'interpreter') return new InterpretedEngine(stage, options);
  try {
    return new CompiledEngine(stage, options);
  } catch (error) {
    if (error instanceof NotCompiled || error instanceof EvalError || error instanceof Halt)
      return new InterpretedEngine(stage, options, error.message);
    if (!isMalformed(error)) throw error;
    return new InterpretedEngine(stage, options, 'it has an instruction with unexpected operands');
  }
}
