const MAX_PLACES = 200;

/** Where the user is in a session. */
export interface Place {
  readonly pass: number;
  readonly step: number | undefined;
  /** Of the selection; 0 for none. */
  readonly uid: number;
  /** Of the selection in the listing, if it is there. */
  readonly row: number | undefined;
}

/** The places that were visited, and which of them is the present one. */
export interface Trail {
  readonly places: readonly Place[];
  readonly at: number;
  /** Whether the present place was reached by a small move. */
  readonly isWalking: boolean;
}

/** A run of small moves, from step to step or from line to line, leaves only its end on the trail. */
export function visiting(trail: Trail, place: Place): Trail {
  const { places, at } = trail;
  const last = places[at];
  const isSameMoment = last.pass === place.pass && last.step === place.step;
  if (isSameMoment && last.uid === place.uid) return trail;
  const isWalking = isSameMoment
    ? Math.abs((last.row ?? NaN) - (place.row ?? NaN)) === 1
    : last.pass === place.pass && last.uid === place.uid;
  const kept = [...places.slice(0, isWalking && trail.isWalking ? at : at + 1), place].slice(-MAX_PLACES);
  return { places: kept, at: kept.length - 1, isWalking };
}
