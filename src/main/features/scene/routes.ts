/* eslint-disable @typescript-eslint/explicit-function-return-type -- the client is typed by what is inferred here */
import { Hono } from 'hono';
import { z } from 'zod';
import { constantsOf } from '../../../core/exec/scenes/declarations';
import { writeBinary } from '../../../core/spirv/binary';
import { form, json, query, sessionId } from '../../platform/api/validation';
import { uploadedFiles, type NamedBytes } from '../../scenes/bundle';
import type { SceneSource } from '../../scenes/keep';
import type { ViewServices } from '../../sessions/view-server';
import { NotFoundError } from '../../store/history/history';
import { SettingsStore } from '../../store/settings';
import { compileIfSource, parseCompileOptions } from '../../toolchains/compilers/compile';
import type { Services } from '../services';
import { constantFieldsOf } from './constants';
import { SceneEditor } from './editor';
import { applyEdit, editSchema } from './edits';
import { modelOf } from './fields';
import { loadInput, readSceneFor } from './loading';
import type { SceneModel } from './models';
import * as tasks from './tasks';
import { thumbnailOf } from './thumbnail';
import { withBoundFiles, withMesh, withStage } from './uploads';

const files = { 'files[]': z.array(z.instanceof(File)).min(1) };
const source = form(z.union([z.object({ path: z.string().min(1) }), z.object(files)]));

async function sourceOf(given: { path: string } | { 'files[]': File[] }): Promise<SceneSource> {
  return 'path' in given ? given : { files: await uploadedFiles(given['files[]']) };
}

export function sceneRoutes(services: ViewServices) {
  const { history, scenes } = services;
  const editor = new SceneEditor(services);
  const compiled = async ({ name, bytes }: NamedBytes): Promise<NamedBytes> => {
    const options = parseCompileOptions({ defines: [], includeFolders: [] });
    const module = await compileIfSource({ fileName: name, bytes }, options, {
      settings: new SettingsStore(history.path),
    });
    return { name: module.compilation ? `${name}.spv` : name, bytes: module.bytes };
  };
  return new Hono()
    .get('/:id/revision', sessionId, (c) => c.json({ revision: history.scenes.revision(c.req.valid('param').id) }))
    .get('/:id', sessionId, async (c) => {
      const { id } = c.req.valid('param');
      const model = modelOf(await scenes.bindLeniently(id), history.scenes.outline(id), scenes.moduleOf(id));
      return c.json({ ...model, canUndo: editor.canUndo(id) } satisfies SceneModel);
    })
    .get('/:id/constants', sessionId, async (c) => {
      const { id } = c.req.valid('param');
      // A module without any need not be made ready to run.
      const hasAny = constantsOf(scenes.moduleOf(id)).length > 0;
      return c.json(hasAny ? constantFieldsOf(await scenes.bindLeniently(id), scenes.moduleOf(id)) : []);
    })
    .get('/:id/thumbnail', sessionId, query({ name: z.string() }), async (c) => {
      const { input, names } = await scenes.bindLeniently(c.req.valid('param').id);
      const texture = input.resources?.textures.get(names.placeOf(c.req.valid('query').name));
      if (!texture) throw new NotFoundError('no image is bound there');
      return c.json(thumbnailOf(texture));
    })
    .post('/:id/edits', sessionId, json(editSchema), async (c) => {
      await editor.change(c.req.valid('param').id, (edited) => ({
        scene: applyEdit(edited, c.req.valid('json')),
        files: new Map(),
      }));
      return c.json({});
    })
    .post('/:id/bindings', sessionId, form(z.object({ name: z.string(), ...files })), async (c) => {
      const { name, 'files[]': chosen } = c.req.valid('form');
      const given = await uploadedFiles(chosen);
      await editor.change(c.req.valid('param').id, (edited, held) => withBoundFiles(edited, held, name, given));
      return c.json({});
    })
    .post('/:id/stage', sessionId, form(z.object({ stage: z.enum(['vertex', 'fragment']), ...files })), async (c) => {
      const { stage, 'files[]': chosen } = c.req.valid('form');
      const given = await compiled((await uploadedFiles(chosen))[0]);
      await editor.change(c.req.valid('param').id, (edited, held) => withStage(edited, held, stage, given));
      return c.json({});
    })
    .post('/:id/mesh', sessionId, form(z.object(files)), async (c) => {
      const given = await uploadedFiles(c.req.valid('form')['files[]']);
      await editor.change(c.req.valid('param').id, (edited) => withMesh(edited, given));
      return c.json({});
    })
    .post('/:id/file', sessionId, source, async (c) => {
      const { id } = c.req.valid('param');
      await editor.replace(id, await readSceneFor(services, id, await sourceOf(c.req.valid('form'))));
      return c.json({});
    })
    .post('/:id/input', sessionId, source, async (c) =>
      c.json(await loadInput(services, editor, c.req.valid('param').id, await sourceOf(c.req.valid('form')))),
    )
    .post('/:id/undo', sessionId, async (c) => {
      await editor.undo(c.req.valid('param').id);
      return c.json({});
    })
    .delete('/:id', sessionId, async (c) => {
      await editor.replace(c.req.valid('param').id, undefined);
      return c.json({});
    });
}

export function archiveRoutes({ history, jobs }: Services) {
  return new Hono().post('/:id', sessionId, json(z.object({ input: z.string().optional() })), async (c) => {
    const { id } = c.req.valid('param');
    const shader = { fileName: history.session(id).fileName, bytes: writeBinary(history.snapshot(id, 0).words) };
    const zip = await jobs.run(tasks.archiveScene, { kept: history.scenes.get(id), shader, ...c.req.valid('json') });
    return c.body(new Uint8Array(zip), 200, { 'Content-Type': 'application/zip' });
  });
}
