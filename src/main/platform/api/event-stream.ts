/** A response that grows by one line of JSON per event. */
export class EventStream<Event> {
  readonly response: Response;
  /** Undefined once the stream has ended or its reader has gone. */
  private controller: ReadableStreamDefaultController<string> | undefined;

  constructor(onReaderGone?: () => void) {
    const lines = new ReadableStream<string>({
      start: (controller) => {
        this.controller = controller;
      },
      cancel: () => {
        this.controller = undefined;
        onReaderGone?.();
      },
    });
    this.response = new Response(lines.pipeThrough(new TextEncoderStream()), {
      headers: { 'Content-Type': 'application/x-ndjson', 'Cache-Control': 'no-store' },
    });
  }

  send(event: Event): void {
    this.controller?.enqueue(`${JSON.stringify(event)}\n`);
  }

  end(): void {
    this.controller?.close();
    this.controller = undefined;
  }
}
