import { useCallback } from 'react';
import { isCodeName } from '../../../core/base/code-file';
import { isSceneName } from '../../../core/base/scene-file';
import { plural } from '../../ui/format';
import { api, bodyOf } from '../client';
import { useContributions, type Feature, type FileSource } from '../features';
import { folderRunAddress, useAnalysedFolder } from '../folder-runs';
import { navigate } from '../route';
import { openShader, shaderAt, useLauncher } from './launcher';

declare global {
  interface Window {
    /** The desktop's preload. */
    readonly spirscope?: { pathForFile(file: File): string };
  }
}

/** Gives files to the feature that imports them, or else opens the first as a shader. Without any, the desktop asks for one. */
export function useOpen(): (sources?: readonly FileSource[]) => void {
  const importers = useContributions('importers');
  return useCallback((sources) => void open(importers, sources), [importers]);
}

async function open(importers: NonNullable<Feature['importers']>, given?: readonly FileSource[]): Promise<void> {
  const sources = given ?? (await pickFile());
  if (sources.length === 0) return;
  for (const take of importers) if (await take(sources)) return;
  const scene = sources.find((source) => isSceneName('path' in source ? source.path : source.file.name));
  const first = scene ?? sources[0];
  const others = sources.filter((source) => source !== first);
  const ofScene = scene && others.flatMap((source) => ('file' in source ? source.file : []));

  const note =
    others.length > 0 && !scene
      ? `A session holds one shader: ${plural(others.length, 'other file')} left out.`
      : undefined;
  // Only the desktop can tell the path of a dropped file.
  const path =
    'path' in first ? first.path : window.spirscope?.pathForFile(first.file) || (await keptPathOf(first.file));
  if (path) await openPath(path, note);
  else if ('file' in first)
    openShader(
      {
        source: { kind: 'upload', file: first.file, 'others[]': ofScene },
        name: first.file.name,
        origin: 'Uploaded from this browser',
      },
      note,
    );
}

/** A project, a folder and a file of several modules are analysed. A shader gets what its project says. */
export async function openPath(path: string, note?: string): Promise<void> {
  try {
    const offer = await bodyOf(api.runs.offer.$get({ query: { path } }));
    if (offer.kind === 'folder') {
      const run = await bodyOf(api.analyses.$post({ json: { folder: path, gpu: '' } }));
      useAnalysedFolder.setState({ folder: path });
      openShader(undefined);
      navigate(folderRunAddress(run));
      return;
    }
    const { compile, optimize: flags, project } = offer;
    openShader({ ...shaderAt(offer.path), origin: path, ...(compile && { compile }), flags, project }, note);
  } catch (error) {
    openShader(shaderAt(path), note);
    useLauncher.setState({ error: (error as Error).message });
  }
}

/** For a header with several modules. What is wrong with any file is left for its run to say. */
async function keptPathOf(file: File): Promise<string | undefined> {
  if (!isCodeName(file.name)) return undefined;
  return (await bodyOf(api.runs.header.$post({ form: { file } })).catch(() => undefined))?.path;
}

async function pickFile(): Promise<FileSource[]> {
  const { path } = await bodyOf(api.files.pick.$post());
  return path === undefined ? [] : [{ path }];
}
