interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function cached<Key, Value>(cache: Cache<Key, NoInfer<Value>>, key: Key, build: () => Value): Value {
  const value = cache.get(key) ?? build();
  cache.set(key, value);
  return value;
}
