"""Writes what a view shows of an image as KTX2, with each texel as it is stored."""

import struct

import renderdoc as rd

from .capture import ExportError
from .formats import STENCIL, STENCIL_BYTE, family_of, format_of

IDENTIFIER = b"\xabKTX 20\xbb\r\n\x1a\n"
HEADER_BYTES, INDEX_ENTRY_BYTES = 80, 24
# A basic descriptor without samples, which leaves the layout to the VkFormat.
DESCRIPTOR = struct.pack("<IIHH16x", 28, 0, 2, 24)
SWIZZLES = {
    rd.TextureSwizzle.Red: "r",
    rd.TextureSwizzle.Green: "g",
    rd.TextureSwizzle.Blue: "b",
    rd.TextureSwizzle.Alpha: "a",
    rd.TextureSwizzle.Zero: "0",
    rd.TextureSwizzle.One: "1",
}


def ktx2(texel_format, sides, levels, layers=1, swizzle="rgba"):
    """`sides` has one number for each dimension."""
    pair = b"KTXswizzle\0" + swizzle.encode() + b"\0"
    metadata = struct.pack("<I", len(pair)) + pair
    start = HEADER_BYTES + INDEX_ENTRY_BYTES * len(levels)
    shape = (list(sides) + [0, 0])[:3] + [layers if layers > 1 else 0, 1, len(levels)]
    sections = start, len(DESCRIPTOR), start + len(DESCRIPTOR), len(metadata)
    header = struct.pack("<13I16x", texel_format.number, 1, *shape, 0, *sections)
    # The smallest level comes first.
    end, index = start + len(DESCRIPTOR) + len(metadata), []
    for level in reversed(levels):
        index.insert(0, struct.pack("<3Q", end, len(level), len(level)))
        end += len(level)
    return b"".join([IDENTIFIER, header, *index, DESCRIPTOR, metadata, *reversed(levels)])


def sides_at(texture, level):
    return [max(side >> level, 1) for side in (texture.width, texture.height, texture.depth)]


def read_layer(capture, texture, texel_format, level, layer):
    """Of a 3D image, all slices."""
    data = capture.controller.GetTextureData(texture.resourceId, rd.Subresource(level, layer, 0))
    width, height, depth = sides_at(texture, level)
    side = texel_format.side
    size = -(-width // side) * -(-height // side) * depth * texel_format.size
    # After depth with stencil, RenderDoc leaves the room in which it read the stencil.
    if family_of(texture.format) in STENCIL_BYTE:
        data = data[:size]
    if len(data) != size:
        raise ExportError(f"RenderDoc gave {len(data)} bytes of image {int(texture.resourceId)}, and not {size}")
    return data


def add_image(capture, name, view, reads_integers):
    texture, stored = capture.textures[view.resource], format_of(view.format)
    if stored.side != format_of(texture.format).side:
        raise ExportError("its view takes compressed blocks for texels")
    capture.warn_of([(texture.msSamp > 1, "all but the first sample of a multisampled image")])
    swizzle = "".join(SWIZZLES[getattr(view.swizzle, part)] for part in ("red", "green", "blue", "alpha"))
    # A count may be Vulkan's "all that remain".
    levels = range(texture.mips)[view.first_level :][: view.levels]
    layers = range(1) if texture.dimension == 3 else range(texture.arraysize)[view.first_layer :][: view.layers]
    # RenderDoc does not give a view's aspect, but only stencil is read as integers.
    stencil = STENCIL_BYTE.get(family_of(view.format)) if reads_integers else None

    def read():
        data = [b"".join(read_layer(capture, texture, stored, level, layer) for layer in layers) for level in levels]
        if stencil:
            data = [level[stencil :: stored.size] for level in data]
        sides = sides_at(texture, levels[0])[: texture.dimension]
        return ktx2(STENCIL if stencil else stored, sides, data, len(layers), swizzle)

    return capture.add_file(name + ".ktx2", read, (view.resource, stored, swizzle, levels, layers, stencil))


def add_texel_buffer(capture, name, view):
    stored = format_of(view.format)
    read, size = capture.buffer_range(view.resource, view.offset, view.size)
    count = size // stored.size
    return capture.add_file(name + ".ktx2", lambda: ktx2(stored, [count], [read()[: count * stored.size]]))


def add_attachment(capture, name, view, size):
    """Its first layer, cut to the picture's size."""
    texture, stored = capture.textures[view.resource], format_of(view.format)
    level, layer = view.first_level, view.first_layer
    width, height, _ = sides_at(texture, level)

    def read():
        data = read_layer(capture, texture, stored, level, 0 if texture.dimension == 3 else layer)
        top = layer * height if texture.dimension == 3 else 0
        starts = ((top + row) * width * stored.size for row in range(size[1]))
        return ktx2(stored, size, [b"".join(data[start : start + size[0] * stored.size] for start in starts)])

    return capture.add_file(name + ".ktx2", read)
