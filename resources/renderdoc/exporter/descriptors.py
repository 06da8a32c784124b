"""The descriptors that an event uses, in one form from the API of RenderDoc 1.33 and later, and from the one before."""

from collections import namedtuple

import renderdoc as rd

# `resource` is 0 where nothing is bound. `inline` has the bytes of an inline uniform block.
View = namedtuple("View", "resource format swizzle first_level levels first_layer layers offset size inline")
# `sampler` has the fields that both APIs share.
Binding = namedtuple("Binding", "set binding element view sampler")

NO_SHADER_BINDING = 0xFFFF


def view_of(source, resource, view_format, inline=None):
    ranges = source.firstMip, source.numMips, source.firstSlice, source.numSlices
    offset, size = getattr(source, "byteOffset", 0), getattr(source, "byteSize", 0)
    return View(int(resource), view_format, source.swizzle, *ranges, offset, size, inline)


def attachment_view(attachment):
    if hasattr(attachment, "resource"):
        return view_of(attachment, attachment.resource, attachment.format)
    return view_of(attachment, attachment.imageResourceId, attachment.viewFormat)


def used_bindings(capture, pipeline, shaders):
    if hasattr(shaders[0], "bindpointMapping"):
        return from_descriptor_sets(pipeline, shaders)
    return from_accesses(capture, pipeline, {shader.stage: shader.reflection for shader in shaders})


def from_descriptor_sets(pipeline, shaders):
    """Here the offsets already include the dynamic ones."""
    for shader in shaders:
        mapping = shader.bindpointMapping
        blocks = [mapping.constantBlocks[b.bindPoint] for b in shader.reflection.constantBlocks if b.bufferBacked]
        for point in blocks + [*mapping.readOnlyResources, *mapping.readWriteResources, *mapping.samplers]:
            if not point.used or point.bindset >= len(pipeline.descriptorSets):
                continue
            descriptor_set = pipeline.descriptorSets[point.bindset]
            binds = descriptor_set.bindings[point.bind].binds if point.bind < len(descriptor_set.bindings) else []
            for element, bind in enumerate(binds):
                # The set's layout may have more elements than the shader's array.
                if not bind.dynamicallyUsed or element >= point.arraySize > 0:
                    continue
                end = bind.byteOffset + bind.byteSize
                inline = descriptor_set.inlineData[bind.byteOffset : end] if bind.inlineBlock else None
                view = view_of(bind, bind.resourceResourceId, bind.viewFormat, inline)
                yield Binding(point.bindset, point.bind, element, view, bind if int(bind.samplerResourceId) else None)


def declared_in(reflection, category):
    return {
        rd.DescriptorCategory.ConstantBlock: reflection.constantBlocks,
        rd.DescriptorCategory.Sampler: reflection.samplers,
        rd.DescriptorCategory.ReadOnlyResource: reflection.readOnlyResources,
        rd.DescriptorCategory.ReadWriteResource: reflection.readWriteResources,
    }[category]


def from_accesses(capture, pipeline, reflections):
    # GetAllUsedDescriptors does not add these, and GetReadWriteResources does not in every release.
    dynamic_offsets = {
        (int(descriptor_set.descriptorSetResourceId), offset.descriptorByteOffset): offset.dynamicBufferByteOffset
        for descriptor_set in pipeline.descriptorSets
        for offset in descriptor_set.dynamicOffsets
    }
    reported = set()
    for used in capture.controller.GetPipelineState().GetAllUsedDescriptors(False):
        access, descriptor = used.access, used.descriptor
        if access.stage not in reflections:
            continue
        if access.index == NO_SHADER_BINDING:
            capture.warn("the scene leaves out descriptors that the shader takes from a heap")
            continue
        declared = declared_in(reflections[access.stage], rd.CategoryForDescriptorType(access.type))[access.index]
        place = declared.fixedBindSetOrSpace, declared.fixedBindNumber
        if not getattr(declared, "bufferBacked", True):
            continue
        reported.add(place)
        if access.staticallyUnused:
            continue
        inline = None
        if descriptor.flags & rd.DescriptorFlags.InlineData:
            inline = capture.controller.GetBufferData(descriptor.resource, descriptor.byteOffset, descriptor.byteSize)
        view = view_of(descriptor, descriptor.resource, descriptor.format, inline)
        view = view._replace(
            offset=view.offset + dynamic_offsets.get((int(access.descriptorStore), access.byteOffset), 0)
        )
        has_sampler = used.sampler.type in (rd.DescriptorType.Sampler, rd.DescriptorType.ImageSampler)
        yield Binding(*place, access.arrayElement, view, used.sampler if has_sampler else None)

    # RenderDoc finds the elements of an array by running the shader, which not every driver lets it do.
    for reflection in reflections.values():
        for declared in [
            *reflection.constantBlocks,
            *reflection.samplers,
            *reflection.readOnlyResources,
            *reflection.readWriteResources,
        ]:
            place = declared.fixedBindSetOrSpace, declared.fixedBindNumber
            if getattr(declared, "bufferBacked", True) and place not in reported:
                capture.warn("set %d binding %d is left to the seed: RenderDoc reports no use of it" % place)
