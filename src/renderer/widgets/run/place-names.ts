import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { formatPlace } from '../../../core/analysis/source/named-places';
import type { SourcePlace } from '../../../core/analysis/source/source-files';
import { shortNames } from '../source/file-names';
import { outlineQuery } from '../source/queries';
import { useRun } from './run';

/** Names a line of the enclosing run's source, such as `light.glsl:5`. */
export function usePlaceName(): (place: SourcePlace) => string {
  const files = useQuery(outlineQuery(useRun(({ wanted }) => wanted.sessionId))).data?.files;
  return useMemo(() => {
    const names = shortNames(files?.map(({ name }) => name) ?? []);
    return ({ file, line }) => formatPlace({ file: files?.at(file)?.name ? names[file] : '', line });
  }, [files]);
}
