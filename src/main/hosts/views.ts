import { answerViews } from '../sessions/answering';
import type { Connection } from '../sessions/session-worker';
import { viewRoutes } from './api';

export function serveViews(connection: Connection): Promise<void> {
  return answerViews(connection, viewRoutes);
}
