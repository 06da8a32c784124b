import type { History } from './history';

/** For what remembers anything by an id: it is built anew when another history has taken the place of this one. */
export function perGeneration<Value>({ connection }: History, build: () => Value): () => Value {
  let [built, value] = [connection.generation, build()];
  return () => {
    const { generation } = connection;
    if (generation !== built) [built, value] = [generation, build()];
    return value;
  };
}
