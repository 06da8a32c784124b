import { contextBridge, webUtils } from 'electron';

contextBridge.exposeInMainWorld('spirscope', {
  pathForFile: (file: File): string => webUtils.getPathForFile(file),
});
