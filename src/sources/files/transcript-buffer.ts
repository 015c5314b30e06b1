import type { Sink } from '../../model/entry.js';
import type { Origin } from '../../model/record.js';
import { decodeText } from '../../text/decode.js';
import { LONGEST_TRANSCRIPT, MARKED_WITHIN, mayHoldOutput } from '../transcripts/marks.js';

/** Keeps a text while it is searched for messages, for as long as it may be a transcript rather than a log. */
export class TranscriptBuffer {
  private chunks: Buffer[] | undefined;
  private size = 0;

  constructor(
    private readonly origin: Origin,
    /** What a collector ran to make the text. */
    private readonly command?: string,
  ) {
    // A pod or a service may print anything.
    this.chunks = origin.pod || origin.component ? undefined : [];
  }

  add(bytes: Uint8Array): void {
    if (!this.chunks || this.size > LONGEST_TRANSCRIPT) return;
    this.chunks.push(Buffer.from(bytes));
    const wasShort = this.size <= MARKED_WITHIN;
    this.size += bytes.length;
    if (wasShort && this.size > MARKED_WITHIN && !this.isMarked) this.chunks = undefined;
  }

  private get isMarked(): boolean {
    return (
      this.command !== undefined ||
      mayHoldOutput(Buffer.concat(this.chunks ?? [], Math.min(this.size, MARKED_WITHIN)).toString())
    );
  }

  get lines(): number {
    return Buffer.concat(this.chunks ?? [])
      .toString('latin1')
      .trimEnd()
      .split('\n').length;
  }

  async emit(sink: Sink): Promise<void> {
    if (!this.chunks || !this.isMarked) return;
    const { readTranscript } = await import('../transcripts/transcript.js');
    const text = decodeText(Buffer.concat(this.chunks, Math.min(this.size, LONGEST_TRANSCRIPT)));
    for (const entry of readTranscript(text, this.origin, this.command)) await sink.add(entry);
  }
}
