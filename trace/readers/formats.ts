import { chromeFormat } from './chrome/chrome.ts';
import { cldnnFormat } from './cldnn.ts';
import { callLogFormat } from './intercept/call-log.ts';
import { libxsmmFormat } from './libxsmm.ts';
import type { LogFormat } from './log-format.ts';
import { onednnFormat } from './onednn/onednn.ts';

export const logFormats: LogFormat[] = [
  chromeFormat,
  onednnFormat,
  cldnnFormat,
  callLogFormat,
  libxsmmFormat,
];
