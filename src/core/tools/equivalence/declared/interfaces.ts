import { programOf } from '../../../exec/interpreter/specialize';
import { DESCRIPTOR_STORAGE, resourcePlaceOf, UNPLACED, unplaced } from '../../../exec/shader/places';
import type { Shader } from '../../../exec/shader/shader';
import { StorageClass } from '../../../spirv/generated/enums';

const RESOURCES = [...DESCRIPTOR_STORAGE, StorageClass.CrossWorkgroup];

/** The variables of the interface that only a name or an id identifies, each with what else is known of it. */
function unplacedVariablesOf(shader: Shader): Map<string, string> {
  const { ir } = shader;
  const program = programOf(shader);
  const found = new Map<string, string>();
  for (const variable of shader.variables) {
    const [id, storage, type] = [ir.id(variable), ir.literal(variable, 0), program.dataTypeOf(variable)];
    const isOfStage = storage === StorageClass.Input || storage === StorageClass.Output;
    if (!isOfStage && !RESOURCES.includes(storage)) continue;
    const place = isOfStage ? program.stagePlacesOf(variable)(0).at : resourcePlaceOf(ir, id);
    if (place.startsWith(UNPLACED))
      found.set(unplaced(ir, id), `${storage} ${type.op} ${type.domain} ${isOfStage ? type.scalars : ''}`);
  }
  return found;
}

/** A variable of the second module that may be one of the first under another name, so that their inputs differ. */
export function unmatchedVariableOf(a: Shader, b: Shader): string | undefined {
  const [ofA, ofB] = [unplacedVariablesOf(a), unplacedVariablesOf(b)];
  const lost = new Set([...ofA].filter(([name, kind]) => ofB.get(name) !== kind).map(([, kind]) => kind));
  return [...ofB].find(([name, kind]) => ofA.get(name) !== kind && lost.has(kind))?.[0];
}
