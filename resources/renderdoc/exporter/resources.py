"""A scene's `bind`: buffers, images and samplers by their places."""

import renderdoc as rd

from .capture import ExportError
from .descriptors import used_bindings
from .images import add_image, add_texel_buffer

# The largest block that drivers allow. What was never pushed is 0.
PUSH_CONSTANT_BYTES = 256
COMPARISONS = {
    rd.CompareFunction.Never: "never",
    rd.CompareFunction.Less: "less",
    rd.CompareFunction.Equal: "equal",
    rd.CompareFunction.LessEqual: "less-or-equal",
    rd.CompareFunction.Greater: "greater",
    rd.CompareFunction.NotEqual: "not-equal",
    rd.CompareFunction.GreaterEqual: "greater-or-equal",
    rd.CompareFunction.AlwaysTrue: "always",
}
ADDRESS_MODES = {
    rd.AddressMode.Wrap: "repeat",
    rd.AddressMode.Mirror: "mirror",
    rd.AddressMode.ClampEdge: "clamp",
    rd.AddressMode.ClampBorder: "border",
    rd.AddressMode.MirrorOnce: "mirror-once",
}
LAST_LEVEL = 1000


def border_of(sampler):
    if not hasattr(sampler, "borderColorValue"):
        return list(sampler.borderColor)
    value = sampler.borderColorValue
    return list(value.floatValue if sampler.borderColorType == rd.CompType.Float else value.uintValue)


def describe_sampler(capture, sampler):
    filters = sampler.filter
    modes = {"magFilter": filters.magnify, "minFilter": filters.minify, "mipFilter": filters.mip}
    capture.warn_of(
        [
            (rd.FilterMode.Anisotropic in modes.values() and sampler.maxAnisotropy > 1, "anisotropic filtering"),
            (rd.FilterMode.Cubic in modes.values(), "cubic filtering"),
            (filters.filter in (rd.FilterFunction.Minimum, rd.FilterFunction.Maximum), "a sampler's reduction mode"),
            (int(sampler.ycbcrSampler), "a sampler's YCbCr conversion"),
        ]
    )
    described = {name: "nearest" if mode == rd.FilterMode.Point else "linear" for name, mode in modes.items()}
    described.update(
        address=[ADDRESS_MODES[mode] for mode in (sampler.addressU, sampler.addressV, sampler.addressW)],
        border=border_of(sampler),
        lodBias=sampler.mipBias,
        minLod=max(sampler.minLOD, -LAST_LEVEL),
        maxLod=min(sampler.maxLOD, LAST_LEVEL),
        unnormalized=sampler.unnormalized,
    )
    if filters.filter == rd.FilterFunction.Comparison:
        described["compare"] = COMPARISONS[sampler.compareFunction]
    return described


def add_resource(capture, name, view, traits):
    if view.inline is not None:
        return capture.add_file(name + ".bin", lambda: view.inline)
    if view.resource in capture.textures:
        return add_image(capture, name, view, "integers" in traits)
    if view.resource not in capture.buffers:
        raise ExportError("it holds no buffer or image")
    if "image" in traits:
        return add_texel_buffer(capture, name, view)
    read, size = capture.buffer_range(view.resource, view.offset, view.size)
    return capture.add_file(name + ".bin", read, (view.resource, view.offset, size))


def describe_resources(capture, state, pipeline, shaders, interface):
    capture.warn_of([(interface.has_addresses, "buffers that the shader reaches by their addresses")])
    bind = {}
    if interface.has_push_constants:
        pushed = bytes(state.pushconsts).ljust(PUSH_CONSTANT_BYTES, b"\0")
        bind["push constants"] = capture.add_file("push-constants.bin", lambda: pushed)
    for used in sorted(used_bindings(capture, pipeline, shaders), key=lambda used: used[:3]):
        traits = interface.traits[used.set, used.binding]
        place, name = f"set {used.set} binding {used.binding}", f"set{used.set}-binding{used.binding}"
        if "array" in traits:
            place, name = f"{place}[{used.element}]", f"{name}-{used.element}"
        # Two stages may use a binding, and one of them only its sampler.
        entry = bind.setdefault(place, {})
        try:
            if "sampler" in traits and used.sampler is not None:
                entry["sampler"] = describe_sampler(capture, used.sampler)
            if "image" in traits or "sampler" not in traits:
                entry["file"] = add_resource(capture, name, used.view, traits)
        except ExportError as error:
            capture.warn(f"{place} is left to the seed: {error}")
    return {place: entry for place, entry in bind.items() if entry}
