import { useEffect } from 'react';
import type { Command } from '../../main/platform/api/host';
import { api, eventsOf } from '../platform/client';
import { navigate, sessionAddress, START_ADDRESS } from '../platform/route';
import { useOpen } from '../platform/runs/open';
import { openSettings } from '../platform/settings';

function obey(command: Command, open: ReturnType<typeof useOpen>): void {
  switch (command.type) {
    case 'open-file':
      open(command.path === undefined ? undefined : [{ path: command.path }]);
      break;
    case 'open-session':
      navigate(sessionAddress(command.id));
      break;
    case 'show-screen':
      navigate(START_ADDRESS + command.screen);
      break;
    case 'show-settings':
      openSettings();
  }
}

/** Carries out what the host's menus ask for. */
export function useHostCommands(isEnabled: boolean): void {
  const open = useOpen();
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const listen = async (): Promise<void> => {
      for await (const command of eventsOf<Command>(api.commands.$get({}, { init: { signal } }))) obey(command, open);
    };
    if (isEnabled) listen().catch((error: unknown) => signal.aborted || reportError(error));
    return () => controller.abort();
  }, [isEnabled, open]);
}
