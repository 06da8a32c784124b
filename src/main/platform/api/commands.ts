import { EventStream } from './event-stream';
import type { Command } from './host';

/** Carries commands to the page. One that is sent while the page is still loading waits for it. */
export class CommandChannel {
  private listener: EventStream<Command> | undefined;
  private readonly waiting: Command[] = [];

  send(command: Command): void {
    if (this.listener) this.listener.send(command);
    else this.waiting.push(command);
  }

  /** A page that was reloaded takes over from the one before it. */
  listen(): Response {
    this.close();
    const listener = new EventStream<Command>(() => {
      if (this.listener === listener) this.listener = undefined;
    });
    this.listener = listener;
    for (const command of this.waiting.splice(0)) listener.send(command);
    return listener.response;
  }

  close(): void {
    this.listener?.end();
    this.listener = undefined;
  }
}
