"""The qrenderdoc extension. Its folder needs another name than RenderDoc's own module has, such as `spirscope`."""

import os
import traceback

import qrenderdoc as qrd

from .exporter.capture import ExportError
from .exporter.scene import SCENE_FILE, export_scene

TITLE = "Export as SpirScope scene"


def register(version, ctx):
    ctx.Extensions().RegisterWindowMenu(qrd.WindowMenu.Tools, [TITLE], export_selected)
    ctx.Extensions().RegisterContextMenu(qrd.ContextMenu.EventBrowser_Event, [TITLE], export_selected)


def export_selected(ctx, data):
    dialogs = ctx.Extensions()
    if not ctx.IsCaptureLoaded():
        dialogs.ErrorDialog("Open a capture first, and select a draw or dispatch.", TITLE)
        return
    folder = dialogs.OpenDirectoryName(TITLE, "")
    if not folder:
        return
    path = os.path.join(folder, SCENE_FILE)
    if os.path.exists(path):
        choices = [qrd.DialogButton.Yes, qrd.DialogButton.No]
        if dialogs.QuestionDialog(f"Replace {path} and its files?", choices, TITLE) != qrd.DialogButton.Yes:
            return

    event = ctx.CurEvent()
    # Of several colour targets, the one on screen.
    shown = ctx.GetTextureViewer().GetCurrentResource()
    colours = ctx.CurAction().outputs if ctx.CurAction() else []
    target = next((at for at, image in enumerate(colours) if int(image) and image == shown), None)
    ui = dialogs.GetMiniQtHelper()

    def export(controller):
        try:
            warnings = export_scene(controller, event, folder, target)
            show, text = dialogs.MessageDialog, "\n\n".join([f"Wrote {path}."] + [f"Warning: {w}." for w in warnings])
        except (ExportError, OSError) as error:
            show, text = dialogs.ErrorDialog, f"Could not export: {error}."
        except Exception:
            show, text = dialogs.ErrorDialog, traceback.format_exc()
        ui.InvokeOntoUIThread(lambda: show(text, TITLE))

    ctx.Replay().AsyncInvoke("", export)
