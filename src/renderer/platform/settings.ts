import { queryOptions } from '@tanstack/react-query';
import { create } from 'zustand';
import type { Checked } from '../../main/features/settings/checks';
import type { CompilerStatus } from '../../main/toolchains/compilers/locate';
import { followChecks } from './checks';
import { api, bodyOf } from './client';

export const useSettingsDialog = create(() => ({ isOpen: false }));

export function openSettings(): void {
  useSettingsDialog.setState({ isOpen: true });
}

/** The user may have edited the file, or installed a compiler, since the last look. */
export const settingsQuery = queryOptions({
  queryKey: ['settings', 'values'],
  queryFn: () => bodyOf(api.settings.$get()),
  staleTime: 0,
  gcTime: 0,
});

export const compilersQuery = queryOptions<Checked<CompilerStatus>[]>({
  queryKey: ['settings', 'compilers'],
  queryFn: (query) =>
    followChecks<CompilerStatus>(api.settings.compilers.$get(), query, ({ found }) => found?.path ?? ''),
  staleTime: 0,
});
