import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import type { MenuItemConstructorOptions } from 'electron';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { desktopName, main } from '../../../../package.json';
import { packageRoot } from '../../../../src/main/platform/paths';
import { compareAddress, HISTORY_ADDRESS, START_ADDRESS } from '../../../../src/renderer/platform/route';
import { SAMPLE_PATH, scratchFolder } from '../../store/fixtures';
import { electronStandIn } from './electron-stand-in';

const PATIENCE = { timeout: 60_000 };

/** Loads the built main entry as `electron . ARGS` would. The app is not ready yet. */
async function load(args: string[] = [], { isFirstInstance = true, folder = scratchFolder() } = {}) {
  const db = join(folder, 'history.db');
  const standIn = electronStandIn(folder, isFirstInstance);
  const { argv } = process;
  Object.assign(process, { defaultApp: true, argv: ['electron', packageRoot, `--db=${db}`, ...args] });
  vi.spyOn(console, 'log').mockReturnValue();
  vi.resetModules();
  vi.doMock('electron', () => standIn.electron);
  await import(join(packageRoot, main));
  process.argv = argv;
  return { ...standIn, ...standIn.electron, folder, db };
}

async function start(loaded: Awaited<ReturnType<typeof load>>) {
  const { app, protocol, windows, Menu } = loaded;
  loaded.becomeReady();
  await vi.waitFor(() => expect(windows[0].loadURL).toHaveBeenCalled(), PATIENCE);
  onTestFinished(async () => {
    app.emit('will-quit', { preventDefault: vi.fn() });
    await vi.waitFor(() => expect(app.exit).toHaveBeenCalledWith(), PATIENCE);
  });

  const [[, handler]] = protocol.handle.mock.calls;
  const [[pageUrl]] = windows[0].loadURL.mock.calls;
  const fetch = async (path: string, init?: RequestInit) => handler(new Request(new URL(path, pageUrl), init));
  const fileMenu = (label: string) => {
    const { submenu } = Menu.setApplicationMenu.mock.lastCall![0].find((menu) => menu.label === '&File')!;
    return (submenu as MenuItemConstructorOptions[]).find((item) => item.label === label)!;
  };
  const commands = async (count: number) => {
    const reader = (await fetch('/api/commands')).body!.pipeThrough(new TextDecoderStream()).getReader();
    let text = '';
    while (jsonLines(text).length < count) text += (await reader.read()).value!;
    return jsonLines(text);
  };
  return { ...loaded, window: windows[0], pageUrl, fetch, fileMenu, commands };
}

const jsonLines = (text: string) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line): unknown => JSON.parse(line));
const click = (item: MenuItemConstructorOptions) => (item.click as () => void)();

describe('the window', () => {
  test('saves over neither the history nor a shader of another form, and asks again', async () => {
    const { window, dialog, db, folder } = await start(await load());
    const [shader, free] = ['a.spv', 'a.csv'].map((name) => join(folder, name));
    copyFileSync(SAMPLE_PATH, shader);
    const download = (name: string, ...answers: string[]) => {
      const [event, item] = [{ preventDefault: vi.fn() }, { getFilename: () => name, setSavePath: vi.fn() }];
      for (const answer of answers) dialog.showSaveDialogSync.mockReturnValueOnce(answer);
      window.webContents.session.emit('will-download', event, item);
      return event.preventDefault.mock.calls.length > 0 ? 'cancelled' : item.setSavePath.mock.calls;
    };
    expect(download('table.csv', db, shader, free)).toEqual([[free]]);
    expect(dialog.showErrorBox.mock.calls.map(([, message]) => message as string)).toEqual([
      expect.stringContaining('is the history itself'),
      expect.stringContaining('holds a SPIR-V binary'),
    ]);
    expect(download('pass-3.spv', shader)).toEqual([[shader]]);
    expect(download('table.csv', '')).toBe('cancelled');
  });

  test('is sandboxed, and loads the page from a privileged scheme', async () => {
    const { window, protocol, pageUrl } = await start(await load());
    expect(window.options.webPreferences).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
    });
    expect(protocol.registerSchemesAsPrivileged).toHaveBeenCalledExactlyOnceWith([
      { scheme: 'spirscope', privileges: { standard: true, secure: true, supportFetchAPI: true } },
    ]);
    expect(protocol.handle).toHaveBeenCalledExactlyOnceWith('spirscope', expect.any(Function));
    expect(pageUrl).toBe('spirscope://app/');
    expect(readFileSync(window.options.icon as string, 'latin1').slice(1, 4)).toBe('PNG');
  });

  test('has Electron remember its place, which takes a name', async () => {
    expect((await start(await load())).window.options).toMatchObject({
      name: 'workbench',
      windowStatePersistence: true,
    });
  });

  test('refuses navigation, new windows and every permission but copying', async () => {
    const { webContents } = (await start(await load())).window;
    const navigation = { preventDefault: vi.fn() };
    webContents.emit('will-frame-navigate', navigation);
    expect(navigation.preventDefault).toHaveBeenCalled();
    expect(webContents.setWindowOpenHandler.mock.lastCall![0]()).toEqual({ action: 'deny' });

    const permissions = ['media', 'clipboard-read', 'clipboard-sanitized-write'];
    const [check] = webContents.session.setPermissionCheckHandler.mock.lastCall!;
    const [request] = webContents.session.setPermissionRequestHandler.mock.lastCall!;
    const answers: boolean[] = [];
    for (const permission of permissions) request(null, permission, (answer) => answers.push(answer));
    expect(answers).toEqual([false, false, true]);
    expect(permissions.map((permission) => check(null, permission))).toEqual(answers);
  });

  test('has a CommonJS preload that exposes only pathForFile', async () => {
    const { window } = await start(await load());
    const exposed: Record<string, Record<string, (file: string) => string>> = {};
    const electron = {
      contextBridge: { exposeInMainWorld: (name: string, api: (typeof exposed)[string]) => (exposed[name] = api) },
      webUtils: { getPathForFile: (file: string) => `/shaders/${file}` },
    };
    runInNewContext(readFileSync(window.options.webPreferences!.preload!, 'utf8'), {
      require: (name: string) => ({ electron })[name],
    });
    expect(Object.keys(exposed)).toEqual(['spirscope']);
    expect(Object.keys(exposed.spirscope)).toEqual(['pathForFile']);
    expect(exposed.spirscope.pathForFile('a.spv')).toBe('/shaders/a.spv');
  });

  test('ends the app when it closes', async () => {
    const { app } = await start(await load());
    app.emit('window-all-closed');
    expect(app.quit).toHaveBeenCalled();
  });
});

describe('the protocol handler', () => {
  test('serves the page and its script under a strict policy, and nothing beside them', async () => {
    const { fetch } = await start(await load());
    const page = await fetch('/');
    expect(page.headers.get('Content-Security-Policy')).toContain("default-src 'none'; script-src 'self';");
    const script = await fetch(/<script type="module"[^>]* src="([^"]+)"/.exec(await page.text())![1]);
    expect(script.headers.get('Content-Type')).toContain('text/javascript');
    expect(await script.text()).toContain('pathForFile');
    expect((await fetch('/..%2fmain/index.js')).status).toBe(404);
  });

  test('records a session, whose file becomes a recent one', async () => {
    const { fetch, folder, app, fileMenu, commands } = await start(await load());
    expect(fileMenu('Open &Recent').enabled).toBe(false);
    const path = join(folder, 'light & shade.spv');
    copyFileSync(SAMPLE_PATH, path);
    const body = new URLSearchParams({ kind: 'path', path, 'flags[]': '-O' });
    const run = await fetch('/api/runs', { method: 'POST', body });
    expect(jsonLines(await run.text()).at(-1)).toEqual({ type: 'saved', sessionId: 1 });
    expect(await (await fetch('/api/sessions')).json()).toMatchObject([{ id: 1, fileName: 'light & shade.spv' }]);

    expect(app.addRecentDocument).toHaveBeenCalledWith(path);
    const recent = fileMenu('Open &Recent').submenu as MenuItemConstructorOptions[];
    expect(recent.map((item) => item.label)).toEqual([join(folder, 'light && shade.spv')]);
    click(recent[0]);
    expect(await commands(1)).toEqual([{ type: 'open-file', path }]);
  });

  test('picks files with the native dialog', async () => {
    const { fetch, dialog } = await start(await load());
    const pick = async (): Promise<unknown> => (await fetch('/api/files/pick', { method: 'POST' })).json();
    dialog.showOpenDialog.mockResolvedValueOnce({ canceled: false, filePaths: [SAMPLE_PATH] });
    expect(await pick()).toEqual({ path: SAMPLE_PATH });
    dialog.showOpenDialog.mockResolvedValueOnce({ canceled: true, filePaths: [] });
    expect(await pick()).toEqual({});
  });

  test('starts each dialog where the last of its kind ended, also after a restart', async () => {
    const [folder, shaders, tools] = [scratchFolder(), scratchFolder(), scratchFolder()];
    const pickIn = async ({ fetch, dialog }: Awaited<ReturnType<typeof start>>, route: string, ...paths: string[]) => {
      dialog.showOpenDialog.mockResolvedValueOnce({ canceled: paths.length === 0, filePaths: paths });
      await fetch(`/api/${route}`, { method: 'POST' });
      return dialog.showOpenDialog.mock.lastCall![1].defaultPath;
    };
    const first = await start(await load([], { folder }));
    expect(await pickIn(first, 'files/pick', join(shaders, 'a.spv'))).toBeUndefined();
    expect(await pickIn(first, 'files/pick')).toBe(shaders);
    await pickIn(first, 'optimizers/pick', join(tools, 'spirv-opt'));
    await pickIn(first, 'files/pick-folder', join(tools, 'gone'));
    const second = await start(await load([], { folder }));
    expect(await pickIn(second, 'files/pick')).toBe(shaders);
    expect(await pickIn(second, 'optimizers/pick')).toBe(tools);
    expect(await pickIn(second, 'files/pick-folder')).toBeUndefined();
  });
});

describe('the menu', () => {
  test('leads to the settings and to each screen', async () => {
    const { Menu, fileMenu, commands } = await start(await load());
    const go = Menu.setApplicationMenu.mock.lastCall![0].find((menu) => menu.label === '&Go')!;
    [fileMenu('&Settings…'), ...(go.submenu as MenuItemConstructorOptions[])].forEach(click);
    const addresses = [START_ADDRESS, HISTORY_ADDRESS, compareAddress(), '#/survey', '#/analysis'];
    expect(await commands(6)).toEqual([
      { type: 'show-settings' },
      ...addresses.map((address) => ({ type: 'show-screen', screen: address.slice(START_ADDRESS.length) })),
    ]);
  });
});

describe('other systems', () => {
  const packaging = readFileSync(join(packageRoot, 'electron-builder.yml'), 'utf8');
  const [, id] = /^appId: (.+)$/m.exec(packaging)!;

  async function loadOn(platform: NodeJS.Platform) {
    vi.stubEnv('PATH', '/usr/bin');
    const pretence = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
    onTestFinished(() => void vi.unstubAllEnvs());
    return load().finally(() => pretence.mockRestore());
  }

  test('Windows gets the id that the installer registers', async () => {
    expect((await loadOn('win32')).app.setAppUserModelId).toHaveBeenCalledWith(id);
  });

  test("Linux gets the launcher's name, and a pull request's build for macOS its ad hoc signature", () => {
    expect([desktopName, /^ +syncDesktopName: true$/m.test(packaging)]).toEqual([`${id}.desktop`, true]);
    const workflow = readFileSync(join(packageRoot, '.github', 'workflows', 'ci.yml'), 'utf8');
    expect(workflow.split('- name:').find((step) => step.includes('npm run package'))).toContain(
      "CSC_FOR_PULL_REQUEST: 'true'",
    );
  });

  test('macOS finds tools where a shell would', async () => {
    await loadOn('darwin');
    expect(process.env.PATH).toBe('/usr/bin:/usr/local/bin:/opt/homebrew/bin');
  });
});

describe('launching', () => {
  test('files from the command line, the system, a second launch and the menu reach the page', async () => {
    const loaded = await load(['--enable-logging', 'first.spv']);
    loaded.app.emit('open-file', { preventDefault: vi.fn() }, '/early.spv');
    const { app, window, fileMenu, commands } = await start(loaded);
    window.focus.mockClear();
    app.emit('second-instance', {}, [], '/', { session: 7 });
    expect(window.focus).toHaveBeenCalledOnce();
    click(fileMenu('&Open…'));
    expect(await commands(4)).toEqual([
      { type: 'open-file', path: resolve('first.spv') },
      { type: 'open-file', path: '/early.spv' },
      { type: 'open-session', id: 7 },
      { type: 'open-file' },
    ]);
  });

  test('a file may be named by its URL', async () => {
    const path = resolve('größe 1.spv');
    const { commands } = await start(await load([pathToFileURL(path).href]));
    expect(await commands(1)).toEqual([{ type: 'open-file', path }]);
  });

  test('--session opens the page at that session', async () => {
    expect((await start(await load(['--session=3']))).pageUrl).toBe('spirscope://app/#/session/3');
  });

  test('a second launch hands over its request and quits', async () => {
    const { app, protocol, db } = await load(['second.spv'], { isFirstInstance: false });
    expect(app.requestSingleInstanceLock).toHaveBeenCalledWith({ db, file: resolve('second.spv') });
    expect(app.quit).toHaveBeenCalled();
    expect(protocol.registerSchemesAsPrivileged).not.toHaveBeenCalled();
  });

  test('each history has an instance of its own', async () => {
    const folder = scratchFolder();
    const profileOf = async (name: string) => {
      const { app } = await load([`--db=${join(folder, name)}`], { folder });
      expect(app.setPath).toHaveBeenCalledBefore(app.requestSingleInstanceLock);
      return app.setPath.mock.lastCall;
    };
    expect(await profileOf('a.db')).toEqual(await profileOf('a.db'));
    expect(await profileOf('a.db')).not.toEqual(await profileOf('b.db'));
  });

  test('a file that is no history is named in a dialog', async () => {
    const { db, becomeReady, app, dialog, windows } = await load();
    writeFileSync(db, 'These are my notes, and no database.');
    becomeReady();
    await vi.waitFor(() => expect(app.exit).toHaveBeenCalledWith(1), PATIENCE);
    expect(dialog.showErrorBox).toHaveBeenCalledWith(
      'SpirScope cannot start',
      expect.stringContaining(`${db}: not a SpirScope history`),
    );
    expect(windows).toEqual([]);
  });
});
