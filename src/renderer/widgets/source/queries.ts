import { keepPreviousData, type UseQueryOptions } from '@tanstack/react-query';
import type { SourceFile } from '../../../core/analysis/source/source-files';
import type { SourceCosts, SourceLink, SourceOutline } from '../../../main/features/source/models';
import { api, bodyOf } from '../../platform/client';
import { paramOf, views, type Moment } from '../../platform/queries';

const sessions = api.sessions[':id'];

export function outlineQuery(sessionId: number): UseQueryOptions<SourceOutline> {
  return {
    queryKey: ['source', sessionId],
    queryFn: () => bodyOf(sessions.source.$get({ param: { id: String(sessionId) } })),
  };
}

export function textQuery(sessionId: number, file: number): UseQueryOptions<SourceFile> {
  return {
    queryKey: ['source-text', sessionId, file],
    queryFn: () =>
      bodyOf(sessions.source.text.$get({ param: { id: String(sessionId) }, query: { file: String(file) } })),
  };
}

export function costsQuery(moment: Moment, file: number): UseQueryOptions<SourceCosts & { file: number }> {
  return {
    queryKey: ['source-costs', moment, file],
    queryFn: async () => ({
      ...(await bodyOf(views['source-costs'].$get({ param: paramOf(moment), query: { file: String(file) } }))),
      file,
    }),
    placeholderData: keepPreviousData,
  };
}

export function linkQuery(moment: Moment, uid: number | undefined): UseQueryOptions<SourceLink | null> {
  return {
    queryKey: ['source-link', moment, uid],
    queryFn: () =>
      uid ? bodyOf(views['source-link'].$get({ param: paramOf(moment), query: { uid: String(uid) } })) : null,
    placeholderData: keepPreviousData,
  };
}
