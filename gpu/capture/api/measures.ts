import type { Capture } from '../capture.ts';
import { replaceMethod } from '../patcher.ts';

interface Measure {
  name: string;
  startTime: number;
  duration: number;
}

/** Each `performance.measure` becomes a span. An observer would miss those made just before an exit. */
export function recordMeasures(capture: Capture): void {
  const record = ({ name, startTime, duration }: Measure): void => {
    const startUs = capture.nowUs() + (startTime - performance.now()) * 1000;
    capture.annotate(name, startUs, startUs + duration * 1000);
  };
  performance.getEntriesByType('measure').forEach(record);
  replaceMethod<Measure>(Object.getPrototypeOf(performance), 'measure', (native) => {
    return function (this: unknown, ...args: unknown[]) {
      const measure = native.apply(this, args);
      record(measure);
      return measure;
    };
  });
}
