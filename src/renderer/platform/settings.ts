import { queryOptions } from '@tanstack/react-query';
import { create } from 'zustand';
import type { CompilerStatus } from '../../main/toolchains/compilers/locate';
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

export const compilersQuery = queryOptions<CompilerStatus[]>({
  queryKey: ['settings', 'compilers'],
  queryFn: () => bodyOf(api.settings.compilers.$get()),
  staleTime: 0,
});
