import type { LogFormat } from './log-format.ts';

export const logFormats: LogFormat[] = [];
