import './settings.css';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Settings as Gear, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Settings } from '../../../main/store/settings';
import { api, bodyOf, queryClient } from '../../platform/client';
import { openSettings, settingsQuery, useSettingsDialog } from '../../platform/settings';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';
import { showModal } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { CompilerSettings } from './CompilerSettings';
import { GpuSettings } from './GpuSettings';
import { OptimizerSettings } from './OptimizerSettings';

export function SettingsButton(): ReactNode {
  useCommands('General', [{ title: 'Settings', keys: ['Mod+,'], run: openSettings }]);
  return <IconButton icon={Gear} label="Settings" onClick={openSettings} />;
}

export function SettingsDialog(): ReactNode {
  return useSettingsDialog(({ isOpen }) => isOpen) && <OpenDialog />;
}

/** Each section saves a field when the user leaves it. */
function OpenDialog(): ReactNode {
  const { data, error } = useQuery(settingsQuery);
  const saving = useMutation({
    // One at a time, and each on top of the last.
    scope: { id: 'settings' },
    mutationFn: async (change: (settings: Settings) => Settings) => {
      const { settings } = await bodyOf(api.settings.$get());
      await bodyOf(api.settings.$put({ json: change(settings) }));
      // Not awaited, since a tool may hang.
      void queryClient.invalidateQueries({ queryKey: ['settings'] });
    },
  });
  return (
    <dialog
      ref={showModal}
      className="popover modal settings-dialog"
      aria-label="Settings"
      onClose={() => useSettingsDialog.setState({ isOpen: false })}
    >
      <header className="row">
        <h2 className="grow">Settings</h2>
        <IconButton icon={X} label="Close" onClick={({ currentTarget }) => currentTarget.closest('dialog')!.close()} />
      </header>
      {error && <ErrorNotice title="The settings could not be read" message={error.message} />}
      {saving.error && <ErrorNotice title="The settings could not be saved" message={saving.error.message} />}
      {data && (
        <>
          <div className="settings-sections">
            <OptimizerSettings />
            <GpuSettings settings={data.settings} onChange={saving.mutate} />
            <CompilerSettings settings={data.settings} onChange={saving.mutate} />
          </div>
          <footer className="figure truncate" title={data.path}>
            Kept in {data.path}
          </footer>
        </>
      )}
    </dialog>
  );
}
