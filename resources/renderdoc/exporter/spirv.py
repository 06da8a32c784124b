"""What a module declares at each binding. RenderDoc's reflection does not tell a texture from a combined one."""

from collections import defaultdict

TYPE_INT, TYPE_IMAGE, TYPE_SAMPLER, TYPE_SAMPLED_IMAGE, TYPE_ARRAY, TYPE_RUNTIME_ARRAY = 21, 25, 26, 27, 28, 29
CAPABILITY, TYPE_POINTER, FUNCTION, VARIABLE, DECORATE = 17, 32, 54, 59, 71
BINDING, DESCRIPTOR_SET = 33, 34
PUSH_CONSTANT = 9
BUFFER_ADDRESSES = 5347
HEADER_WORDS = 5


def instructions(module):
    """The opcode and operands of each before the first function."""
    words, at = memoryview(module).cast("I"), HEADER_WORDS
    while at < len(words) and words[at] & 0xFFFF != FUNCTION:
        end = at + max(words[at] >> 16, 1)
        yield words[at] & 0xFFFF, words[at + 1 : end]
        at = end


class Interface:
    """Of all the stages of an event."""

    def __init__(self, modules):
        # By set and binding: some of "array", "image", "sampler" and "integers".
        self.traits = defaultdict(set)
        self.has_push_constants = False
        self.has_addresses = False
        for module in modules:
            self.read(module)

    def read(self, module):
        types, decorations = defaultdict(frozenset), {}
        for op, operands in instructions(module):
            if op == CAPABILITY:
                self.has_addresses |= operands[0] == BUFFER_ADDRESSES
            elif op == DECORATE and operands[1] in (BINDING, DESCRIPTOR_SET):
                decorations[operands[0], operands[1]] = operands[2]
            elif op == TYPE_INT:
                types[operands[0]] = {"integers"}
            elif op == TYPE_SAMPLER:
                types[operands[0]] = {"sampler"}
            elif op in (TYPE_IMAGE, TYPE_SAMPLED_IMAGE, TYPE_ARRAY, TYPE_RUNTIME_ARRAY):
                trait = {TYPE_IMAGE: "image", TYPE_SAMPLED_IMAGE: "sampler"}.get(op, "array")
                types[operands[0]] = types[operands[1]] | {trait}
            elif op == TYPE_POINTER:
                types[operands[0]] = types[operands[2]]
            elif op == VARIABLE:
                self.has_push_constants |= operands[2] == PUSH_CONSTANT
                place = decorations.get((operands[1], DESCRIPTOR_SET), 0), decorations.get((operands[1], BINDING))
                self.traits[place] |= types[operands[0]]
