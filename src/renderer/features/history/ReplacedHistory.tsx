import { useEffect, type ReactNode } from 'react';
import { useIsHistoryReplaced } from '../../platform/generation';
import { HISTORY_ADDRESS, START_ADDRESS } from '../../platform/route';
import { recording } from '../../platform/runs/launcher';
import { useWork } from '../../platform/work';
import { tell } from './actions';

const WAS_REPLACED = 'history-replaced';

/** Every id that the page holds is void once the history is replaced. So it starts afresh, when no run is under way. */
export function ReplacedHistory(): ReactNode {
  const isReplaced = useIsHistoryReplaced();
  const isRunning = useWork(recording).status === 'running';
  useEffect(() => {
    if (!isReplaced || isRunning) return;
    sessionStorage.setItem(WAS_REPLACED, 'yes');
    if (location.hash !== HISTORY_ADDRESS) history.replaceState(null, '', START_ADDRESS);
    location.reload();
  }, [isReplaced, isRunning]);
  useEffect(() => {
    if (!sessionStorage.getItem(WAS_REPLACED)) return;
    sessionStorage.removeItem(WAS_REPLACED);
    tell({
      text: 'The history file was moved, deleted or replaced',
      error: 'SpirScope now shows the history that is in its place, and saves new sessions there.',
    });
  }, []);
  return null;
}
