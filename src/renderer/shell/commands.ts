import { useEffect } from 'react';
import type { Command } from '../../main/platform/api/host';
import { api, eventsOf } from '../api/client';
import { openPath, pickFile } from '../pipeline/launcher';
import { openSettings } from '../settings/state';
import { navigate, sessionAddress, START_ADDRESS } from './route';

function obey(command: Command): void {
  switch (command.type) {
    case 'open-file':
      if (command.path === undefined) void pickFile();
      else openPath(command.path);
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

async function listen(signal: AbortSignal): Promise<void> {
  try {
    for await (const command of eventsOf<Command>(api.commands.$get({}, { init: { signal } }))) obey(command);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** Carries out what the host's menus ask for. */
export function useHostCommands(isEnabled: boolean): void {
  useEffect(() => {
    const controller = new AbortController();
    if (isEnabled) void listen(controller.signal);
    return () => controller.abort();
  }, [isEnabled]);
}
