"""Exports a dispatch of the module MODULE to DIR from a mock of the API that RenderDoc has had since 1.33.

Prints the warnings, and then why other events are refused. The enumerations that have not changed are the real ones.
"""

import enum
import json
import os
import struct
import sys
from types import SimpleNamespace as Fields

import renderdoc as rd

rd.DescriptorCategory = Category = enum.IntEnum("Category", "ConstantBlock Sampler ReadOnlyResource ReadWriteResource")
rd.DescriptorType = Type = enum.IntEnum("Type", "Unknown ConstantBuffer Sampler ImageSampler ReadWriteBuffer")
rd.DescriptorFlags = enum.IntFlag("Flags", "InlineData")
rd.CategoryForDescriptorType = lambda kind: Category(kind - 1)

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "../../resources/renderdoc"))
from exporter.capture import ExportError
from exporter.scene import export_scene

DISPATCH, DRAW, BUFFER, IMAGE, SET = 7, 9, 20, 21, 22
COMPUTE = rd.ShaderStage.Compute
R8 = rd.ResourceFormat()
R8.type, R8.compType, R8.compCount, R8.compByteWidth = rd.ResourceFormatType.Regular, rd.CompType.UNorm, 1, 1
SWIZZLE = Fields(
    red=rd.TextureSwizzle.One, green=rd.TextureSwizzle.Red, blue=rd.TextureSwizzle.Zero, alpha=rd.TextureSwizzle.One
)
SAMPLER = Fields(
    type=Type.ImageSampler,
    filter=Fields(
        magnify=rd.FilterMode.Point,
        minify=rd.FilterMode.Anisotropic,
        mip=rd.FilterMode.Linear,
        filter=rd.FilterFunction.Normal,
    ),
    **dict(addressU=rd.AddressMode.Mirror, addressV=rd.AddressMode.ClampBorder, addressW=rd.AddressMode.Wrap),
    **dict(borderColorValue=Fields(floatValue=(0, 0, 0, 1)), borderColorType=rd.CompType.Float, ycbcrSampler=0),
    **dict(maxAnisotropy=16, mipBias=0, minLOD=0, maxLOD=float("inf"), unnormalized=False),
)


def declared(binding, **fields):
    return Fields(name="../../escaped", fixedBindSetOrSpace=1, fixedBindNumber=binding, **fields)


def used(kind, index, resource, element=0, slot=0, stage=COMPUTE, sampler=Fields(type=Type.Unknown), **fields):
    access = Fields(
        stage=stage,
        type=kind,
        index=index,
        arrayElement=element,
        descriptorStore=SET,
        byteOffset=slot,
        staticallyUnused=False,
    )
    plain = dict(
        flags=0,
        format=R8,
        swizzle=SWIZZLE,
        byteOffset=0,
        byteSize=4,
        firstMip=1,
        numMips=255,
        firstSlice=2,
        numSlices=1,
    )
    return Fields(access=access, descriptor=Fields(resource=resource, **{**plain, **fields}), sampler=sampler)


constants = [
    Fields(byteOffset=at * 8, type=Fields(baseType=base)) for at, base in enumerate((rd.VarType.Float, rd.VarType.SInt))
]
reflection = Fields(
    rawBytes=open(sys.argv[1], "rb").read(),
    constantBlocks=[
        declared(0, bufferBacked=True, compileConstants=False),
        declared(0, bufferBacked=False, compileConstants=True, variables=constants),
    ],
    samplers=[],
    readOnlyResources=[declared(2), declared(5)],
    readWriteResources=[declared(1)],
)
shader = Fields(stage=COMPUTE, reflection=reflection, entryPoint="main", specializationIds=[4, 2])
shader.specializationData = struct.pack("<f4xi4x", 0.5, -3)
offsets = [Fields(descriptorByteOffset=slot, dynamicBufferByteOffset=offset) for slot, offset in ((0, 4), (1, 8))]
state = Fields(
    computeShader=shader,
    compute=Fields(descriptorSets=[Fields(descriptorSetResourceId=SET, dynamicOffsets=offsets)]),
    conditionalRendering=Fields(bufferId=0),
    pushconsts=struct.pack("<f", 64),
    tessControlShader=shader,
)
descriptors = [
    used(Type.ConstantBuffer, 0, BUFFER, byteOffset=4),
    used(Type.ConstantBuffer, 1, SET, flags=rd.DescriptorFlags.InlineData),
    used(Type.ReadWriteBuffer, 0, BUFFER, slot=1, byteOffset=4, byteSize=2**64 - 1),
    used(Type.ImageSampler, 0, IMAGE, element=3, slot=5, sampler=SAMPLER),
    used(Type.ImageSampler, 9, IMAGE, stage=rd.ShaderStage.Pixel),
]
plain = dict(children=[], parent=None, dispatchBase=(0, 0, 0), dispatchDimension=(1, 1, 1))
actions = [
    Fields(eventId=DISPATCH, flags=rd.ActionFlags.Dispatch, **plain),
    Fields(eventId=DRAW, flags=rd.ActionFlags.Drawcall, **plain),
]
image = Fields(resourceId=IMAGE, format=R8, dimension=2, width=2, height=2, depth=1, mips=2, arraysize=4, msSamp=1)
now = Fields(event=0, api=rd.GraphicsAPI.Vulkan)
controller = Fields(
    GetAPIProperties=lambda: Fields(pipelineType=now.api),
    GetRootActions=lambda: actions,
    GetTextures=lambda: [image],
    GetBuffers=lambda: [Fields(resourceId=BUFFER, length=20)],
    SetFrameEvent=lambda event, force: setattr(now, "event", event),
    GetVulkanPipelineState=lambda: state,
    GetPipelineState=lambda: Fields(GetAllUsedDescriptors=lambda only_used: descriptors),
    # The dispatch overwrites the buffer.
    GetBufferData=lambda _, start, size: (struct.pack("<5f", 1, 2, 4, 8, 16) if now.event < DISPATCH else bytes(20))[
        start:
    ][:size],
    GetTextureData=lambda _, part: bytes([255 if (part.mip, part.slice) == (1, 2) else 0]),
)

messages = export_scene(controller, DISPATCH, sys.argv[2])
for event, now.api in ((DRAW, now.api), (3, now.api), (DISPATCH, rd.GraphicsAPI.D3D12)):
    try:
        export_scene(controller, event, sys.argv[2])
    except ExportError as error:
        messages.append(str(error))
print(json.dumps(messages))
