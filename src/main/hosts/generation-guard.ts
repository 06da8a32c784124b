import { GENERATION_HEADER } from '../../core/base/history-generation';
import type { History } from '../store/history/history';

const CONFLICT = 409;

/** A page that still shows a history which has since been replaced would delete or label another's sessions. */
export async function withinGeneration(
  history: History,
  request: Request,
  answer: () => Promise<Response>,
): Promise<Response> {
  const generation = String(history.connection.generation);
  const isStale = (request.headers.get(GENERATION_HEADER) ?? generation) !== generation;
  const isHarmless = request.method === 'GET' || request.url.endsWith('/cancel');
  const message = `${history.path}: the history was moved, deleted or replaced since this page was loaded`;
  const response = isStale && !isHarmless ? Response.json({ message }, { status: CONFLICT }) : await answer();
  response.headers.set(GENERATION_HEADER, generation);
  return response;
}
