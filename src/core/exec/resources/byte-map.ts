const WORD = 4;

/** Which of some overlapping spans each byte belongs to. It works by words until it meets a span that is not of words. */
export class ByteMap<Span> {
  private spans = new Map<number, Span>();
  private grain = WORD;

  get isEmpty(): boolean {
    return this.spans.size === 0;
  }

  at(offset: number): Span | undefined {
    return this.spans.get(offset - (offset % this.grain));
  }

  /** Whether all of some bytes belong to this span, or to none. */
  isAll(offset: number, size: number, span: Span | undefined): boolean {
    const { grain } = this;
    for (let at = offset - (offset % grain); at < offset + size; at += grain)
      if (this.spans.get(at) !== span) return false;
    return true;
  }

  set(offset: number, size: number, span: Span): void {
    if (offset % this.grain !== 0 || size % this.grain !== 0) this.splitWords();
    for (let at = offset; at < offset + size; at += this.grain) this.spans.set(at, span);
  }

  /** The bytes that belong to a span, in order. */
  *offsets(): Generator<number> {
    for (const start of Float64Array.from(this.spans.keys()).sort())
      for (let i = 0; i < this.grain; i++) yield start + i;
  }

  private splitWords(): void {
    const words = this.spans;
    [this.spans, this.grain] = [new Map<number, Span>(), 1];
    for (const [offset, span] of words) this.set(offset, WORD, span);
  }
}
