import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export const useInspector = create<{ readonly isOpen: boolean }>()(
  persist((): { isOpen: boolean } => ({ isOpen: false }), { name: 'inspector' }),
);

export function toggleInspector(): void {
  useInspector.setState(({ isOpen }) => ({ isOpen: !isOpen }));
}

export function openInspector(): void {
  useInspector.setState({ isOpen: true });
}
