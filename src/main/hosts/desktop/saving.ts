import { dirname, join } from 'node:path';
import { app, dialog, type BrowserWindow } from 'electron';
import { formOfName } from '../../platform/outputs/file-forms';
import { OutputGuard } from '../../platform/output-guard';

/** What the page saves is a download. This asks where it goes, until that is a place that the guard allows. */
export function guardDownloads(window: BrowserWindow, historyPath: string): void {
  const guard = new OutputGuard(historyPath);
  let folder = app.getPath('downloads');
  // Electron takes the path only during the event, so the dialogs block.
  window.webContents.session.on('will-download', (event, item) => {
    const name = item.getFilename();
    for (;;) {
      const path = dialog.showSaveDialogSync(window, {
        defaultPath: join(folder, name),
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (!path) return event.preventDefault();
      folder = dirname(path);
      try {
        guard.check(path, { form: formOfName(name) });
        return item.setSavePath(path);
      } catch (error) {
        dialog.showErrorBox('The file was not saved', (error as Error).message);
      }
    }
  });
}
