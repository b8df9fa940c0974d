import type { Analysis } from '../results/analysis.ts';
import type { Comparison, FigureChange } from '../results/comparison.ts';
import type { Finding } from '../results/findings.ts';
import {
  changeOf,
  driftOf,
  isRealChange,
  isWithinNoise,
  kernelChanges,
  ranOnCpu,
  timeChange,
} from './changes.ts';
import { figures } from './figures.ts';

/** Wall or compile time that moves by less than this share of the run is not worth a verdict. */
const NEGLIGIBLE_SHARE = 0.05;

export function compare(before: Analysis, after: Analysis): Comparison {
  const isOnCpu = ranOnCpu(before) || ranOnCpu(after);
  const drift = driftOf(isOnCpu);
  const kernels = kernelChanges(before.kernels.byName, after.kernels.byName, isOnCpu);
  const runUs = Math.min(before.time?.wallUs ?? 0, after.time?.wallUs ?? 0);
  // A total that moves while no kernel does has moved by a few outliers.
  const kernelsHeld = kernels.every(
    (kernel) => !isRealChange(kernel) && isWithinNoise(kernel.medianUs) && isWithinNoise(kernel.timeUs),
  );
  const noiseFloorsUs: Record<string, number> = {
    'wall-time': runUs * NEGLIGIBLE_SHARE,
    'compile-time': runUs * NEGLIGIBLE_SHARE,
    // Any part of a run's drift can fall between the commands.
    'idle-time': (runUs * drift) / 2,
    // On a busy CPU the median jumps between the steps that lost a time slice and those that did not.
    'step-time': isOnCpu ? Math.max(before.steps?.spreadUs ?? 0, after.steps?.spreadUs ?? 0) : 0,
  };
  return {
    figures: figures.map(({ id, label, unit, prefers, includesHost, read }): FigureChange => {
      const [old, current] = [read(before), read(after)];
      if (unit !== 'us') return { id, label, unit, ...changeOf(old, current, prefers) };
      const allowed = includesHost ? drift * 2 : kernelsHeld ? Infinity : drift;
      return { id, label, unit, ...timeChange(old, current, allowed, noiseFloorsUs[id]) };
    }),
    kernels,
    caches: [...new Set([...before.caches, ...after.caches].map(({ name }) => name))].map((name) => {
      const [old, current] = [before, after].map((run) => run.caches.find((cache) => cache.name === name));
      return {
        name,
        hitRate: changeOf(old?.hitRate ?? null, current?.hitRate ?? null, 'more'),
        misses: changeOf(old?.misses ?? null, current?.misses ?? null, 'less'),
      };
    }),
    findings: { added: findingsOnlyIn(after, before), gone: findingsOnlyIn(before, after) },
    warnings: warningsOf(before, after),
  };
}

/** By rule, because any edit moves the source lines. */
function findingsOnlyIn(run: Analysis, other: Analysis): Finding[] {
  return run.findings.filter(({ rule }) => !other.findings.some((finding) => finding.rule === rule));
}

function warningsOf(before: Analysis, after: Analysis): string[] {
  const settings: Record<string, (run: Analysis) => string | null | undefined> = {
    'log formats': ({ info }) => info.format,
    adapters: ({ info }) => info.adapter?.name,
    'timing modes': ({ info }) => info.timing,
  };
  return Object.entries(settings)
    .filter(([, read]) => read(before) && read(after) && read(before) !== read(after))
    .map(([setting, read]) => `The runs have different ${setting}: ${read(before)} and ${read(after)}.`);
}
