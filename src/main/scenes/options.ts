// The options with which a command takes a scene. Every command line loads this, so it imports nothing large.
import { InvalidArgumentError, type Command } from 'commander';
import type { SourceOptions } from '../sources/options';

export const MAX_PICTURE_SIDE = 16_384;

type Assignment = readonly [name: string, text: string];

/** A scene's shaders may be source. */
export interface SceneOptions extends SourceOptions {
  readonly input?: string;
  readonly bind?: readonly Assignment[];
  readonly set?: readonly Assignment[];
}

function assignments(form: string): (text: string, earlier?: readonly Assignment[]) => Assignment[] {
  return (text, earlier = []) => {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (!name) throw new InvalidArgumentError(`It must be ${form}.`);
    return [...earlier, [name.trim(), value]];
  };
}

/** `--bind` and `--set`, and `--input` if there is help for it. `openScene` reads them. */
export function withSceneOptions(command: Command, inputHelp?: string): Command {
  if (inputHelp) command.option('--input <SCENE>', inputHelp);
  return command
    .option(
      '--bind <NAME=FILE>',
      'An image for a texture, or raw bytes for a buffer. Repeatable',
      assignments('NAME=FILE'),
    )
    .option(
      '--set <NAME=V,V,…>',
      'The value of a variable, a member such as lights[2].colour, a specialization constant or SET.BINDING. Repeatable',
      assignments('NAME=V,V,…'),
    );
}

export function pictureSize(text: string): [width: number, height: number] {
  const [, width, height] = /^(\d+)[x×](\d+)$/i.exec(text)?.map(Number) ?? [];
  if (!(Math.min(width, height) >= 1 && Math.max(width, height) <= MAX_PICTURE_SIDE))
    throw new InvalidArgumentError(`It must be WIDTHxHEIGHT, each from 1 to ${MAX_PICTURE_SIDE}.`);
  return [width, height];
}
