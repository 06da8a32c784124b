"""A scene's `size` and `draw`: the fixed-function state, and the targets' earlier content."""

import renderdoc as rd

from .capture import ExportError
from .descriptors import attachment_view
from .formats import format_of
from .geometry import describe_mesh
from .images import add_attachment, sides_at
from .resources import COMPARISONS

CULL_MODES = {
    rd.CullMode.NoCull: "none",
    rd.CullMode.Front: "front",
    rd.CullMode.Back: "back",
    rd.CullMode.FrontAndBack: "both",
}
BLEND_OPS = {
    rd.BlendOperation.Add: "add",
    rd.BlendOperation.Subtract: "subtract",
    rd.BlendOperation.ReversedSubtract: "reverse-subtract",
    rd.BlendOperation.Minimum: "min",
    rd.BlendOperation.Maximum: "max",
}
# By the name of the BlendMultiplier, less any `Inv` before it.
BLEND_FACTORS = {
    "Zero": "zero",
    "One": "one",
    "SrcCol": "src-color",
    "DstCol": "dst-color",
    "SrcAlpha": "src-alpha",
    "DstAlpha": "dst-alpha",
    "SrcAlphaSat": "src-alpha-saturate",
    "FactorRGB": "constant-color",
    "FactorAlpha": "constant-alpha",
    "Src1Col": "src1-color",
    "Src1Alpha": "src1-alpha",
}


def blend_factor(multiplier):
    name = rd.BlendMultiplier(multiplier).name
    return "one-minus-" + BLEND_FACTORS[name[3:]] if name.startswith("Inv") else BLEND_FACTORS[name]


def blend_equation(equation):
    return {
        "src": blend_factor(equation.source),
        "dst": blend_factor(equation.destination),
        "op": BLEND_OPS[equation.operation],
    }


def warn_of_state(capture, state, action):
    raster, tests, views, current = state.rasterizer, state.depthStencil, state.viewportScissor, state.currentPass
    has_stencil_test = any(face.function != rd.CompareFunction.AlwaysTrue for face in (tests.frontFace, tests.backFace))
    has_lines = state.inputAssembly.topology in (rd.Topology.LineList, rd.Topology.LineStrip)
    outputs = {output.systemValue for output in state.vertexShader.reflection.outputSignature}
    capture.warn_of(
        [
            (state.multisample.rasterSamples > 1, "multisampling, and shades each pixel once, over its first sample"),
            (state.colorBlend.alphaToCoverageEnable, "alpha to coverage"),
            (tests.stencilTestEnable and has_stencil_test, "the stencil test"),
            (tests.depthBoundsEnable, "the depth bounds test"),
            (any(blend.logicOperationEnabled for blend in state.colorBlend.blends), "the logic operation"),
            (raster.fillMode != rd.FillMode.Solid, "the polygon mode"),
            (has_lines and (raster.lineWidth != 1 or raster.lineStippleFactor), "the width and stipple of lines"),
            (raster.rasterizerDiscardEnable, "rasterizer discard"),
            (raster.depthClipEnable == raster.depthClampEnable, "depth clipping that is set apart from depth clamping"),
            (raster.conservativeRasterization != rd.ConservativeRaster.Disabled, "conservative rasterization"),
            (
                tuple(raster.pipelineShadingRate) != (1, 1) or current.renderpass.shadingRateAttachment >= 0,
                "the shading rate",
            ),
            (not getattr(raster, "provokingVertexFirst", True), "that the last vertex is the provoking one"),
            (views.depthNegativeOneToOne, "that depth runs from -1 to 1"),
            (len(views.discardRectangles), "discard rectangles"),
            (rd.ShaderBuiltin.ViewportIndex in outputs, "all viewports but the first"),
            (rd.ShaderBuiltin.RTIndex in outputs, "all layers of the target but the first"),
            (len(current.renderpass.multiviews), "all views but the first"),
            (action.drawIndex, "the draw's index in its call"),
        ]
    )


def describe_depth(capture, state, view, size):
    tests, raster = state.depthStencil, state.rasterizer
    depth = {"compare": "always", "write": False, "clamp": raster.depthClampEnable}
    name = format_of(view.format).name if view else ""
    bits = next((bits for bits in (16, 24, 32) if f"D{bits}" in name), None)
    if bits and tests.depthTestEnable:
        depth.update(compare=COMPARISONS[tests.depthFunction], write=tests.depthWriteEnable, bits=bits)
        depth["file"] = add_attachment(capture, "depth", view, size)
    if raster.depthBiasEnable:
        depth["bias"] = {
            "constant": raster.depthBias,
            "slope": raster.slopeScaledDepthBias,
            "clamp": raster.depthBiasClamp,
        }
    return depth


def describe_colour(capture, blending, view, index, location, size):
    target = {
        "file": add_attachment(capture, "target", view, size),
        "format": format_of(view.format).name,
        "location": location,
    }
    if index >= len(blending.blends):
        return {"target": target}
    blend = blending.blends[index]
    fields = {"target": target, "writeMask": "".join(c for bit, c in enumerate("rgba") if blend.writeMask >> bit & 1)}
    if blend.enabled:
        colour, alpha = blend_equation(blend.colorBlend), blend_equation(blend.alphaBlend)
        fields["blend"] = {"color": colour, "alpha": alpha, "constant": list(blending.blendFactor)}
    return fields


def describe_draw(capture, state, action, target):
    warn_of_state(capture, state, action)
    framebuffer, subpass = state.currentPass.framebuffer, state.currentPass.renderpass
    views = {index: attachment_view(attachment) for index, attachment in enumerate(framebuffer.attachments)}
    views = {index: view for index, view in views.items() if view.resource in capture.textures}
    locations = list(getattr(subpass, "colorAttachmentLocations", [])) or range(len(subpass.colorAttachments))
    colours = {
        location: (views[attachment], index)
        for index, (attachment, location) in enumerate(zip(subpass.colorAttachments, locations))
        if attachment in views and location < len(locations)
    }
    depth = views.get(subpass.depthstencilAttachment)

    used = [view for view, _ in colours.values()] + ([depth] if depth else [])
    sizes = [sides_at(capture.textures[view.resource], view.first_level) for view in used]
    size = [min(sides[axis] for sides in sizes or [(framebuffer.width, framebuffer.height)]) for axis in (0, 1)]
    draw = {
        "mesh": describe_mesh(capture, state, action),
        "cull": CULL_MODES[state.rasterizer.cullMode],
        "frontFace": "ccw" if state.rasterizer.frontCCW else "cw",
        "depth": describe_depth(capture, state, depth, size),
    }
    if len(state.viewportScissor.viewportScissors):
        port, scissor = state.viewportScissor.viewportScissors[0].vp, state.viewportScissor.viewportScissors[0].scissor
        draw["viewport"] = [port.x, port.y, port.width, port.height, port.minDepth, port.maxDepth]
        # RenderDoc holds the extent, which has no sign, in a signed number.
        draw["scissor"] = [scissor.x, scissor.y, scissor.width % 2**32, scissor.height % 2**32]

    listed = ", ".join(str(location) for location in sorted(colours)) or "none"
    if target is not None and target not in colours:
        raise ExportError(f"the draw has no colour target at location {target}; it has {listed}")
    if colours:
        location = min(colours) if target is None else target
        draw.update(describe_colour(capture, state.colorBlend, *colours[location], location, size))
    if len(colours) > 1:
        capture.warn(
            f"of the colour targets {listed} the scene has {location}; choose with --target or the Texture Viewer"
        )
    return {"size": size, "draw": draw}
