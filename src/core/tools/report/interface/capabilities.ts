import { declaredRequirementsOf, type Declared } from '../../../analysis/requirements/requirements';
import type { Capabilities, Requirement } from '../model/interface-types';
import type { Places } from '../places/places';

/** What the module declares, and the first instruction that needs each. */
export function requirementsOf(places: Places): Capabilities {
  const { capabilities, extensions } = declaredRequirementsOf(places.ir);
  const placed = ({ inst, name, status, needer }: Declared): Requirement => ({
    name,
    place: places.of(inst),
    status,
    neededBy: needer ? places.of(needer) : undefined,
  });
  return { capabilities: capabilities.map(placed), extensions: extensions.map(placed) };
}
