import { z } from 'zod';

const MAX_NAME_LENGTH = 200;
const MAX_TAG_LENGTH = 40;
const MAX_TAGS = 20;
const MAX_NOTE_LENGTH = 20_000;

/** A tag is one word, so that `tag:NAME` can find it. */
const tag = z
  .string()
  .max(MAX_TAG_LENGTH, `a tag may have ${MAX_TAG_LENGTH} characters`)
  .regex(/^[^\s,\p{Cc}]+$/u, 'a tag is one word');

export const labelsSchema = z.object({
  name: z.string().trim().max(MAX_NAME_LENGTH, `a name may have ${MAX_NAME_LENGTH} characters`),
  tags: z
    .array(tag)
    .max(MAX_TAGS, `a session may have ${MAX_TAGS} tags`)
    .transform((tags) => [...new Set(tags)]),
  note: z.string().max(MAX_NOTE_LENGTH, `a note may have ${MAX_NOTE_LENGTH} characters`),
});
