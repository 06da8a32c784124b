import type { Descriptor, StageVariable } from './interface-types';

/** Such as `Position`, `2.1` for a component, or `0, index 1`. */
export function locationText({ builtIn, location, component, index }: StageVariable): string {
  return (
    builtIn ?? `${location ?? ''}${component ? `.${component}` : ''}${index === undefined ? '' : `, index ${index}`}`
  );
}

export function kindText({ kind, inputAttachmentIndex }: Descriptor): string {
  return inputAttachmentIndex === undefined ? kind : `${kind}, index ${inputAttachmentIndex}`;
}
