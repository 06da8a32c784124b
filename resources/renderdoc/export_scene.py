#!/usr/bin/env python3
"""Exports a Vulkan draw or dispatch of a RenderDoc capture as a SpirScope scene, DIR/scene.json."""

import argparse
import os
import sys

SYSTEM_PYTHON = "/usr/bin/python3"


def import_renderdoc():
    try:
        import renderdoc

        return renderdoc
    except ImportError as error:
        # A distribution builds the module for its own Python, which need not be the first on PATH.
        if os.path.exists(SYSTEM_PYTHON) and sys.executable != SYSTEM_PYTHON:
            os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON] + sys.argv)
        sys.exit(
            f"error: RenderDoc's Python module does not load ({error}). "
            "Install python3-renderdoc, put its folder on PYTHONPATH, or use this folder as an extension of qrenderdoc."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", metavar="CAPTURE", help="an .rdc file")
    parser.add_argument("event", metavar="EVENT", type=int, help="the EID that the Event Browser shows")
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument(
        "--target", metavar="LOCATION", type=int, help="of several colour targets; the first by default"
    )
    args = parser.parse_args()

    rd = import_renderdoc()
    sys.dont_write_bytecode = True
    from exporter.capture import ExportError
    from exporter.scene import export_scene

    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    file, controller = rd.OpenCaptureFile(), None
    try:
        result = file.OpenFile(args.capture, "", None)
        if result.OK() and file.DriverName() != "Vulkan":
            raise ExportError(f"the capture is of {file.DriverName()}, and only Vulkan can be exported")
        if result.OK():
            result, controller = file.OpenCapture(rd.ReplayOptions(), None)
        if not result.OK():
            raise ExportError(f"RenderDoc cannot replay it: {result.Message()}")
        for warning in export_scene(controller, args.event, args.folder, args.target):
            print(f"warning: {warning}", file=sys.stderr)
    except ExportError as error:
        sys.exit(f"error: {args.capture}: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename or args.folder}: {error.strerror}")
    finally:
        if controller:
            controller.Shutdown()
        file.Shutdown()
        rd.ShutdownReplay()


if __name__ == "__main__":
    main()
