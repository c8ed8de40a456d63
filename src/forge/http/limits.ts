export interface Limits {
  /** For one attempt, from connecting to the last byte of the reply. For a log, the longest silence. */
  timeMs: number;
  replyBytes: number;
  /** A log is streamed, so this guards the disk and not the memory. */
  logBytes: number;
  /** For one list. */
  pages: number;
  /** Requests in flight to one forge. */
  concurrency: number;
  /** A pause between requests, for a forge that wants gentle treatment. */
  spacingMs: number;
  redirects: number;
  /** The pause before each repeat of a failed read. */
  retryDelaysMs: number[];
  /** A rate limit that lifts sooner than this is waited out. */
  rateLimitWaitMs: number;
}

export const LIMITS: Limits = {
  timeMs: 60_000,
  replyBytes: 32 * 1024 * 1024,
  logBytes: 256 * 1024 * 1024,
  pages: 200,
  concurrency: 10,
  spacingMs: 0,
  redirects: 3,
  retryDelaysMs: [200, 800],
  rateLimitWaitMs: 20_000,
};
