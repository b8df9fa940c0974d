// What the capture layer in a page and the runner that drives the browser agree on.
import type { TimingMode } from '../model/notes.ts';

export const PageGlobal = {
  /** A DevTools binding that takes one batch as base64. The capture layer removes it from the page. */
  send: '__queuescopeSend',
  /** `Symbol.for` this names a function that resolves once everything in flight has been sent. */
  drain: 'queuescope.drain',
} as const;

/** In scope of the capture layer's bundle, as `pageSettings`. */
export interface PageSettings {
  originMs: number;
  timing: TimingMode;
}

/**
 * A page cannot read its own source maps unnoticed, so it sends a location as this mark and then its stack,
 * one `line:column:url` a line, and the runner picks the user's frame.
 */
export const STACK_MARK = '\0stack\n';
