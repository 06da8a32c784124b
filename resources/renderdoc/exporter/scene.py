"""Finds the event, describes it, and writes the scene's folder."""

import json
import math
import os
import struct

import renderdoc as rd

from .capture import Capture, ExportError
from .draw import describe_draw
from .resources import describe_resources
from .spirv import Interface

SCENE_FILE = "scene.json"
WARNINGS_FILE = "scene-warnings.txt"
EXPORTABLE = rd.ActionFlags.Drawcall | rd.ActionFlags.Dispatch
OTHER_STAGES = {"tessControlShader": "tessellation", "geometryShader": "geometry"}
SCALARS = {
    rd.VarType.Half: "e",
    rd.VarType.Float: "f",
    rd.VarType.Double: "d",
    rd.VarType.SByte: "b",
    rd.VarType.UByte: "B",
    rd.VarType.SShort: "h",
    rd.VarType.UShort: "H",
    rd.VarType.SInt: "i",
    rd.VarType.UInt: "I",
    rd.VarType.SLong: "q",
    rd.VarType.ULong: "Q",
    rd.VarType.Bool: "I",
}


def all_actions(actions):
    for action in actions:
        yield action
        yield from all_actions(action.children)


def find_action(controller, event):
    actions = list(all_actions(controller.GetRootActions()))
    exportable = {a.eventId: a for a in actions if a.flags & EXPORTABLE and not len(a.children)}
    if event in exportable:
        return exportable[event]
    named = [action.GetName(controller.GetStructuredFile()) for action in actions if action.eventId == event]
    nearest = sorted(sorted(exportable, key=lambda other: abs(other - event))[:3])
    hint = "try " + ", ".join(map(str, nearest)) if nearest else "the capture has none"
    what = f"event {event}, {named[0]}," if named else f"event {event}"
    raise ExportError(f"{what} is no single draw of vertices or compute dispatch; {hint}")


def constant_at(data, variable):
    """What JSON cannot hold exactly is given as its bits."""
    code = "<" + SCALARS[variable.type.baseType]
    raw = data[variable.byteOffset :][: struct.calcsize(code)]
    (value,) = struct.unpack(code, raw)
    if variable.type.baseType == rd.VarType.Bool:
        return value != 0
    is_exact = math.isfinite(value) and abs(value) < 2**53 and str(value) != "-0.0"
    return value if is_exact else hex(int.from_bytes(raw, "little"))


def describe_stage(capture, name, shader):
    module = bytes(shader.reflection.rawBytes)
    stage = {"shader": capture.add_file(name + ".spv", lambda: module), "entry": shader.entryPoint}
    for block in shader.reflection.constantBlocks:
        if block.compileConstants:
            constants = zip(shader.specializationIds, block.variables)
            stage["set"] = {
                str(number): constant_at(shader.specializationData, variable) for number, variable in constants
            }
    return stage


def describe_event(capture, action, target):
    state = capture.controller.GetVulkanPipelineState()
    condition = state.conditionalRendering
    capture.warn_of([(int(condition.bufferId) and not condition.isPassing, "the condition that skips the event")])
    if action.flags & rd.ActionFlags.Dispatch:
        capture.warn_of([(any(action.dispatchBase), "the dispatch's base workgroup")])
        pipeline, shaders = state.compute, [state.computeShader]
        scene = describe_stage(capture, "compute", state.computeShader)
        scene["dispatch"] = {"groups": list(action.dispatchDimension)}
    else:
        for field, name in OTHER_STAGES.items():
            if getattr(state, field).reflection is not None:
                raise ExportError(f"the draw has a {name} stage, and a scene has only vertex and fragment stages")
        stages = {"vertex": state.vertexShader, "fragment": state.fragmentShader}
        stages = {name: shader for name, shader in stages.items() if shader.reflection is not None}
        pipeline, shaders = state.graphics, list(stages.values())
        stages = {name: describe_stage(capture, name, shader) for name, shader in stages.items()}
        last = stages.get("fragment", stages["vertex"])
        scene = {
            "shader": last["shader"],
            "entry": last["entry"],
            **stages,
            **describe_draw(capture, state, action, target),
        }
    interface = Interface(bytes(shader.reflection.rawBytes) for shader in shaders)
    scene["bind"] = describe_resources(capture, state, pipeline, shaders, interface)
    return scene


def export_scene(controller, event, folder, target=None):
    """Returns the warnings, and leaves the replay at the event. Nothing is written until all has been read."""
    api = controller.GetAPIProperties().pipelineType
    if api != rd.GraphicsAPI.Vulkan:
        raise ExportError(f"the capture is of {rd.GraphicsAPI(api).name}, and only Vulkan can be exported")
    action = find_action(controller, event)
    capture = Capture(controller)
    controller.SetFrameEvent(event, True)
    scene = describe_event(capture, action, target)

    # At an event, the resources hold what it has left in them. At the call of several draws, all have been made.
    call = action.parent
    is_first_of_several = call is not None and call.flags & rd.ActionFlags.MultiAction and call.eventId == event - 1
    controller.SetFrameEvent(event - (2 if is_first_of_several else 1), True)
    try:
        files = {name: read() for name, read in capture.readers.items()}
    finally:
        controller.SetFrameEvent(event, True)
    files[WARNINGS_FILE] = "".join(warning + "\n" for warning in capture.warnings).encode()
    files[SCENE_FILE] = (json.dumps(scene, indent=2) + "\n").encode()

    os.makedirs(folder, exist_ok=True)
    for name, data in files.items():
        with open(os.path.join(folder, name), "wb") as file:
            file.write(data)
    return capture.warnings
