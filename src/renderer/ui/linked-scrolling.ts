import { useRef } from 'react';

const placeOf = ({ scrollLeft, scrollTop }: Element): string => `${scrollLeft} ${scrollTop}`;

/** Returns a handler for the scroll events of two elements, which takes the other one along. */
export function useLinkedScrolling(): (leader: Element, follower: Element | null) => void {
  const followed = useRef<{ readonly element: Element; readonly place: string }>(undefined);
  return (leader, follower) => {
    // The follower's own event comes a frame later, and would pull a leader that is still moving back.
    const isEcho = followed.current?.element === leader && followed.current.place === placeOf(leader);
    if (!follower || isEcho) return;
    follower.scrollTo(leader.scrollLeft, leader.scrollTop);
    followed.current = { element: follower, place: placeOf(follower) };
  };
}
