// Loads one file in a fresh process, and prints the time and the memory that it took.
import { loadTrace } from '../../main/logs/load-trace.ts';
import { CommandKind } from '../../trace/model/kinds.ts';

const startMs = performance.now();
const { spans, commands, cacheEvents, counters } = await loadTrace([process.argv[2]]);
const loadMs = performance.now() - startMs;
const events = spans.count + commands.count + cacheEvents.count + counters.count;
let kernels = 0;
for (let row = 0; row < commands.count; row++) if (commands.kind[row] === CommandKind.kernel) kernels++;
console.log(JSON.stringify({ loadMs, peakRssMB: process.resourceUsage().maxRSS / 1024, events, kernels }));
