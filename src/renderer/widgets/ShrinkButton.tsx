import { useMutation } from '@tanstack/react-query';
import { Shrink } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { ShrinkSubject } from '../../main/features/reduce/routes';
import { api, bodyOf } from '../platform/client';
import { navigate } from '../platform/route';
import { Button } from '../ui/Button';
import { useCommands } from '../ui/commands';
import { ErrorNotice } from '../ui/Notice';

export async function startShrinking(subject: ShrinkSubject): Promise<void> {
  // The client's types take no readonly lists.
  const { id } = await bodyOf(api.reductions.$post({ json: subject as never }));
  navigate(`#/shrink/${id}`);
}

export function ShrinkButton({ subject }: { subject: ShrinkSubject }): ReactNode {
  const { mutate, reset, isPending, error } = useMutation({ mutationFn: () => startShrinking(subject) });
  useCommands('General', [{ title: 'Shrink to a bug report', isDisabled: isPending, run: () => mutate() }]);
  return (
    <Popover.Root open={Boolean(error)} onOpenChange={reset}>
      <Popover.Anchor asChild>
        <Button
          icon={Shrink}
          text="Shrink"
          title="Shrink to a bug report"
          disabled={isPending}
          onClick={() => mutate()}
        />
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content className="popover" style={{ maxWidth: 440 }} align="end" sideOffset={4} collisionPadding={8}>
          {error && <ErrorNotice title="It cannot be shrunk" message={error.message} />}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
