"""From RenderDoc's description of a format back to its VkFormat."""

from collections import namedtuple

import renderdoc as rd

from .capture import ExportError

# `size` is that of a texel, or of a block whose side is `side`, as RenderDoc reads it back.
Format = namedtuple("Format", "name number size side")

FIXED = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT"]
KINDS = {
    rd.CompType.UNorm: "UNORM",
    rd.CompType.SNorm: "SNORM",
    rd.CompType.UScaled: "USCALED",
    rd.CompType.SScaled: "SSCALED",
    rd.CompType.UInt: "UINT",
    rd.CompType.SInt: "SINT",
    rd.CompType.Float: "SFLOAT",
    rd.CompType.UNormSRGB: "SRGB",
}
# By a component's bytes: the first VkFormat, and the kinds and the orders of components that follow it.
REGULAR = {
    1: (9, FIXED + ["SRGB"], ["R", "RG", "RGB", "BGR", "RGBA", "BGRA"]),
    2: (70, FIXED + ["SFLOAT"], ["R", "RG", "RGB", "RGBA"]),
    4: (98, ["UINT", "SINT", "SFLOAT"], ["R", "RG", "RGB", "RGBA"]),
    8: (110, ["UINT", "SINT", "SFLOAT"], ["R", "RG", "RGB", "RGBA"]),
}
DEPTH = {
    16: Format("D16_UNORM", 124, 2, 1),
    24: Format("X8_D24_UNORM_PACK32", 125, 4, 1),
    32: Format("D32_SFLOAT", 126, 4, 1),
}
STENCIL = Format("S8_UINT", 127, 1, 1)
# By the name of the ResourceFormatType, and whether it is in BGRA order. 4444 and 5551 are missing, since RenderDoc
# does not tell at which end their alpha is.
PACKED = {
    ("R4G4", False): Format("R4G4_UNORM_PACK8", 1, 1, 1),
    ("R5G6B5", True): Format("R5G6B5_UNORM_PACK16", 4, 2, 1),
    ("R5G6B5", False): Format("B5G6R5_UNORM_PACK16", 5, 2, 1),
    ("R11G11B10", False): Format("B10G11R11_UFLOAT_PACK32", 122, 4, 1),
    ("R9G9B9E5", False): Format("E5B9G9R9_UFLOAT_PACK32", 123, 4, 1),
    ("A8", False): Format("A8_UNORM", 1000470001, 1, 1),
    ("S8", False): STENCIL,
    ("D16S8", False): Format("D16_UNORM_S8_UINT", 128, 4, 1),
    ("D24S8", False): DEPTH[24],
    ("D32S8", False): Format("D32_SFLOAT_S8_UINT", 130, 8, 1),
}
# The VkFormat of the unsigned and linear one, which the other follows, and a block's bytes.
BLOCKS = {
    "BC1": (133, 8),
    "BC2": (135, 16),
    "BC3": (137, 16),
    "BC4": (139, 8),
    "BC5": (141, 16),
    "BC6": (143, 16),
    "BC7": (145, 16),
}
# Which byte of a texel holds the stencil.
STENCIL_BYTE = {"D16S8": 2, "D24S8": 3, "D32S8": 4}


def family_of(described):
    return rd.ResourceFormatType(described.type).name


def format_of(described):
    family, kind, is_bgra = family_of(described), KINDS.get(described.compType), described.BGRAOrder()
    width, count = described.compByteWidth, described.compCount
    if (family, is_bgra) in PACKED:
        return PACKED[family, is_bgra]
    if family in BLOCKS:
        number, size = BLOCKS[family]
        is_opaque = family == "BC1" and count == 3
        return Format(family, number + (kind in ("SRGB", "SNORM")) - 2 * is_opaque, size, 4)
    if family == "R10G10B10A2" and kind in FIXED:
        layout, number = ("A2R10G10B10", 58) if is_bgra else ("A2B10G10R10", 64)
        return Format(f"{layout}_{kind}_PACK32", number + FIXED.index(kind), 4, 1)
    if family == "Regular" and described.compType == rd.CompType.Depth:
        return DEPTH[width * 8]
    if family == "Regular" and width in REGULAR and kind in REGULAR[width][1]:
        first, kinds, orders = REGULAR[width]
        order = ("BGRA" if is_bgra else "RGBA")[:count]
        name = "".join(f"{letter}{width * 8}" for letter in order)
        return Format(f"{name}_{kind}", first + orders.index(order) * len(kinds) + kinds.index(kind), width * count, 1)
    raise ExportError(f"the format {described.Name()} cannot be exported")
