import { useMutation } from '@tanstack/react-query';
import type { PictureSet, PictureSource } from '../../../main/features/picture/models';
import type { PictureFormat } from '../../../main/images/encode';
import { blobOf } from '../../platform/client';
import { save } from '../../platform/save';
import { useSession } from '../../session/store';
import type { Command } from '../../ui/commands';
import { fileNamePart } from '../../widgets/export/file-names';
import { drawings } from './frames';
import { subjectName } from './texts';

const FORMATS: readonly (readonly [PictureFormat, string])[] = [
  ['png', 'PNG'],
  ['exr', 'EXR'],
  ['raw', 'raw floats'],
];

/** They save the numbers of a whole picture, as `render` does, without exposure or marks. */
export function useSaves(whole: { set: PictureSet; source: PictureSource } | undefined): {
  saves: Command[];
  failure: Error | null;
} {
  const fileName = useSession((state) => state.session.fileName);
  const { mutate, error, isPending } = useMutation({
    mutationFn: async (format: PictureFormat) => {
      const { set, source } = whole!;
      const file = await blobOf(drawings.file.$get({ param: { key: source.key }, query: { format } }));
      const parts = fileNamePart([source.title, subjectName(set)]);
      save(file, `${fileName.replace(/\.spv(asm)?$/, '')}-${parts}.${format}`);
    },
  });
  const saves = FORMATS.map(([format, name]) => ({
    title: `Save the picture as ${name}`,
    isDisabled: !whole || isPending,
    run: () => mutate(format),
  }));
  return { saves, failure: error };
}
