"""Captures a frame of vkcube as DIR/cube.rdc, saves RenderDoc's replay of its draw as DIR/replay.bgra, and prints the event."""

import os
import shutil
import signal
import sys

import renderdoc as rd

capture, replay = (os.path.join(sys.argv[1], name) for name in ("cube.rdc", "replay.bgra"))
rd.InitialiseReplay(rd.GlobalEnvironment(), [])
started = rd.ExecuteAndInject(shutil.which("vkcube"), "", "--c 500", [], capture, rd.CaptureOptions(), False)
assert started.result.OK(), started.result.Message()
control = rd.CreateTargetControl("", started.ident, "test", True)
control.TriggerCapture(1)
message = control.ReceiveMessage(None)
while message.type != rd.TargetControlMessageType.NewCapture:
    assert control.Connected(), "vkcube ended without a capture"
    message = control.ReceiveMessage(None)
os.kill(control.GetPID(), signal.SIGTERM)
os.rename(message.newCapture.path, capture)
control.Shutdown()

file = rd.OpenCaptureFile()
file.OpenFile(capture, "", None)
_, controller = file.OpenCapture(rd.ReplayOptions(), None)
draw = next(action for action in controller.GetRootActions() if action.flags & rd.ActionFlags.Drawcall)
controller.SetFrameEvent(draw.eventId, True)
# SaveTexture draws with RenderDoc's own shaders, on which Debian's lavapipe crashes.
with open(replay, "wb") as pixels:
    pixels.write(controller.GetTextureData(draw.outputs[0], rd.Subresource(0, 0, 0)))
print(f"event {draw.eventId}")
controller.Shutdown()
file.Shutdown()
rd.ShutdownReplay()
