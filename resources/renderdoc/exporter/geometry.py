"""A draw's vertex and index buffers, as a scene's raw mesh."""

import renderdoc as rd

from .capture import ExportError
from .formats import format_of

TOPOLOGIES = {
    rd.Topology.PointList: "point-list",
    rd.Topology.LineList: "line-list",
    rd.Topology.LineStrip: "line-strip",
    rd.Topology.TriangleList: "triangle-list",
    rd.Topology.TriangleStrip: "triangle-strip",
    rd.Topology.TriangleFan: "triangle-fan",
}
# By an index's bytes: its type in a scene, and in Python.
INDEX_TYPES = {1: ("uint8", "B"), 2: ("uint16", "H"), 4: ("uint32", "I")}


def describe_indices(capture, assembly, action):
    """Their part of the mesh, and how many vertices they reach."""
    source = assembly.indexBuffer
    if int(source.resourceId) not in capture.buffers:
        raise ExportError("the draw is indexed, but has no index buffer")
    width = source.byteStride
    start = source.byteOffset + action.indexOffset * width
    read, size = capture.buffer_range(source.resourceId, start, action.numIndices * width)
    name, code = INDEX_TYPES[width]
    indices = set(memoryview(read()[: size - size % width]).cast(code))
    if assembly.primitiveRestartEnable:
        indices.discard(256**width - 1)
    fields = {
        "indices": {"file": capture.add_file("indices.bin", read), "type": name},
        "baseVertex": action.baseVertex,
        "restart": assembly.primitiveRestartEnable,
    }
    return fields, max(indices, default=0) + action.baseVertex + 1


def describe_attributes(capture, vertex_input, vertices, instances):
    """A buffer is cut after the last element that is read. Its start stays, since the shader sees each vertex's index."""
    described = []
    for binding in vertex_input.bindings:
        number = binding.vertexBufferBinding
        attributes = [(a, format_of(a.format)) for a in vertex_input.attributes if a.binding == number]
        source = vertex_input.vertexBuffers[number] if number < len(vertex_input.vertexBuffers) else None
        if not attributes:
            continue
        if source is None or int(source.resourceId) not in capture.buffers:
            capture.warn(f"vertex binding {number} has no buffer, so the scene leaves out its attributes")
            continue
        last = (instances if binding.perInstance else vertices) - 1
        size = last * source.byteStride + max(attribute.byteOffset + stored.size for attribute, stored in attributes)
        read, _ = capture.buffer_range(source.resourceId, source.byteOffset, size)
        shared = {"file": capture.add_file(f"vertices{number}.bin", read), "stride": source.byteStride}
        if binding.perInstance:
            shared["divisor"] = binding.instanceDivisor
        for attribute, stored in attributes:
            described.append(
                {"location": attribute.location, "format": stored.name, "offset": attribute.byteOffset, **shared}
            )
    return described


def describe_mesh(capture, state, action):
    assembly = state.inputAssembly
    if assembly.topology not in TOPOLOGIES:
        raise ExportError(f"the draw's topology, {rd.Topology(assembly.topology).name}, cannot be exported")
    if action.flags & rd.ActionFlags.Indexed:
        fields, vertices = describe_indices(capture, assembly, action)
    else:
        fields, vertices = {"first": action.vertexOffset}, action.vertexOffset + action.numIndices
    return {
        "topology": TOPOLOGIES[assembly.topology],
        "count": action.numIndices,
        **fields,
        "instances": action.numInstances,
        "firstInstance": action.instanceOffset,
        "attributes": describe_attributes(
            capture, state.vertexInput, vertices, action.instanceOffset + action.numInstances
        ),
    }
