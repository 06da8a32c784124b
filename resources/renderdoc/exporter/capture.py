"""The files that a scene takes from a capture, and what it has to leave out."""


class ExportError(Exception):
    """Its message is for the user."""


class Capture:
    def __init__(self, controller):
        self.controller = controller
        self.textures = {int(texture.resourceId): texture for texture in controller.GetTextures()}
        self.buffers = {int(buffer.resourceId): buffer for buffer in controller.GetBuffers()}
        self.warnings = []
        self.readers = {}
        self.names = {}

    def warn(self, text):
        if text not in self.warnings:
            self.warnings.append(text)

    def warn_of(self, features):
        """Takes pairs: whether the event uses something that a scene cannot hold, and what that is."""
        for is_used, feature in features:
            if is_used:
                self.warn(f"the scene leaves out {feature}")

    def add_file(self, name, read, identity=None):
        """Returns the file's name, which is an earlier one if that has the same identity. No name comes from the capture.

        `read` is called once the replay stands before the event, where the pipeline's state is another.
        """
        name = self.names.setdefault(identity or name, name)
        self.readers.setdefault(name, read)
        return name

    def buffer_range(self, resource, offset, size):
        """What reads a range, as far as it lies in the buffer, and its size."""
        buffer = self.buffers[int(resource)]
        size = max(min(size, buffer.length - offset), 0)
        # For a size of 0 RenderDoc would give all the rest.
        return lambda: self.controller.GetBufferData(buffer.resourceId, offset, size) if size else b"", size
