import type { Inst } from '../../ir/handles';
import type { SourceMap } from './source-map';

/** A line, for a reader who does not have the module's list of files. */
export interface NamedPlace {
  /** As the compiler was given it. Empty if the module does not say. */
  readonly file: string;
  readonly line: number;
}

/** The instruction's line, or else its neighbour's. */
export function namedPlaceOf(source: SourceMap, inst: Inst): NamedPlace | undefined {
  const place = source.placeOf(inst) ?? source.placeNear(inst);
  return place && { file: source.files.all[place.file].name, line: place.line };
}

export function formatPlace({ file, line }: NamedPlace): string {
  return file ? `${file}:${line}` : `line ${line}`;
}

/** Such as `%12 = OpFDiv (light.glsl:5)`. */
export function withPlace(text: string, place: NamedPlace | undefined): string {
  return place ? `${text} (${formatPlace(place)})` : text;
}
