// Loads one Chrome trace with the engine of Chrome DevTools, and prints the time and the memory that it took.
// @ts-nocheck The engine's type definitions need the DOM's.
import { readFileSync } from 'node:fs';

globalThis.DOMRect ??= class {};
const { TraceModel } = await import('@paulirish/trace_engine');
const startMs = performance.now();
const { traceEvents } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
await TraceModel.Model.createWithAllHandlers().parse(traceEvents);
console.log(
  JSON.stringify({ loadMs: performance.now() - startMs, peakRssMB: process.resourceUsage().maxRSS / 1024 }),
);
