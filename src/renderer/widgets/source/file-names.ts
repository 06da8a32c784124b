/** Each path's last part, with as many of its folders as it takes to tell it from the others. */
export function shortNames(paths: readonly string[]): string[] {
  const parts = paths.map((path) => path.split(/[/\\]/).filter((part) => part !== '.'));
  const tail = (path: readonly string[], length: number): string => path.slice(-length).join('/');
  return parts.map((path) => {
    const namesakes = parts.filter((other) => other !== path && other.at(-1) === path.at(-1));
    let length = 1;
    while (length < path.length && namesakes.some((other) => tail(other, length) === tail(path, length))) length++;
    return tail(path, length) || 'Unnamed file';
  });
}
