import { FileDown } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useOpen } from '../../platform/runs/open';

/** Takes a file that is dropped anywhere in the window. */
export function DropTarget(): ReactNode {
  const [isHovering, setHovering] = useState(false);
  const open = useOpen();
  useEffect(() => {
    const controller = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        // A part of the page has taken it.
        if (event.defaultPrevented) return setHovering(false);
        event.preventDefault();
        handle(event);
      };
      addEventListener(type, listener, { signal: controller.signal });
    };
    on('dragover', () => setHovering(true));
    on('dragleave', ({ relatedTarget }) => setHovering(relatedTarget !== null));
    on('drop', ({ dataTransfer }) => {
      setHovering(false);
      open(Array.from(dataTransfer!.files, (file) => ({ file })));
    });
    return () => controller.abort();
  }, [open]);
  return (
    isHovering && (
      <div className="drop-target">
        <FileDown size={32} />
        Drop to open
      </div>
    )
  );
}
