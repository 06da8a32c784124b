import { comparePictures, type PictureDifference } from '../../../core/tools/picture/difference';
import type { Frame } from '../../../core/tools/picture/frame';
import { encodePicture, type PictureFormat } from '../../images/encode';

export function judgePictures({ before, after }: { before: Frame; after: Frame }): PictureDifference {
  return comparePictures(before, after);
}

export function encodeDrawing({ frame, format }: { frame: Frame; format: PictureFormat }): Promise<Uint8Array> {
  return encodePicture(frame, format);
}
