import { plural } from '../../../format/plural.ts';
import { NO_ROW } from '../../../model/kinds.ts';
import type { CacheAnalysis } from '../../caches/caches.ts';
import { varyingKeyParts } from '../../caches/key-parts.ts';
import { countUpTo, groupRows } from '../../math/rows.ts';
import { shaderFamilies, withoutNumbers } from '../../view/families.ts';
import { blame, cachesHolding, type Facts, type Fault, keyEvidence } from '../rule.ts';
import { compileSavingUs } from '../savings.ts';

const LEAST_VARIANTS = 6;
/** So many variants of one shader, compiled while the work ran, are worth merging however often each is used. */
const AMPLE_VARIANTS = 16;
const FEW_USES = 3;

/** Objects that differ only in their numbers. */
interface Family {
  /** Rows of `trace.cacheEvents`: the first compile of each. */
  variants: number[];
  lookups: number;
  lastLookup: number;
}

export function shapeCompiles(facts: Facts): Fault[] {
  const pipelines = cachesHolding(facts, 'pipelines');
  const caches = pipelines.length > 0 ? pipelines : cachesHolding(facts, 'operators');
  return caches.flatMap((cache) => {
    if (cache.coldMisses.length < LEAST_VARIANTS) return [];
    const families = familiesOf(facts, cache).filter((family) => keepsCompiling(facts, cache, family));
    const extra = Int32Array.from(families.flatMap(({ variants }) => variants.slice(1))).sort();
    // A model that runs once has a shader for each layer, and that is no fault.
    const isMinor = facts.analysis.steps === null && extra.length < cache.coldMisses.length / 2;
    return families.length === 0 || isMinor ? [] : [faultOf(facts, cache, families, extra)];
  });
}

function familiesOf({ trace }: Facts, { lookups, coldMisses }: CacheAnalysis): Family[] {
  const { key, program } = trace.cacheEvents;
  const programFamilies = shaderFamilies(trace);
  const families = new Map<number | string, Family>();
  for (const rows of groupRows(lookups, key, trace.strings.length)) {
    const [first] = rows;
    if (coldMisses[countUpTo(coldMisses, first) - 1] !== first) continue;
    const id =
      program[first] === NO_ROW ? withoutNumbers(trace.strings[key[first]]) : programFamilies[program[first]];
    const family = families.get(id) ?? { variants: [], lookups: 0, lastLookup: 0 };
    family.variants.push(first);
    family.lookups += rows.length;
    family.lastLookup = Math.max(family.lastLookup, rows[rows.length - 1]);
    families.set(id, family);
  }
  return [...families.values()].sort((a, b) => b.variants.length - a.variants.length);
}

/** A fixed set of variants that is built early and then reused is healthy. */
function keepsCompiling(
  { trace, view, analysis: { steps } }: Facts,
  { stats }: CacheAnalysis,
  { variants, lookups, lastLookup }: Family,
): boolean {
  if (variants.length < LEAST_VARIANTS) return false;
  const isBuiltAhead =
    trace.cacheEvents.timeUs[variants[variants.length - 1]] < view.submittedUs[view.work[0]];
  if (variants.length >= AMPLE_VARIANTS && stats.holds === 'pipelines' && !isBuiltAhead) return true;
  const lastThird = lastLookup - (lastLookup - variants[0]) / 3;
  if (variants.length - countUpTo(variants, lastThird) >= Math.max(2, variants.length / 6)) return true;
  const usesEach = lookups / variants.length;
  return usesEach < FEW_USES && (steps === null || usesEach < steps.count);
}

function faultOf(facts: Facts, { stats }: CacheAnalysis, families: Family[], extra: Int32Array): Fault {
  const { trace } = facts;
  const isShader = stats.holds === 'pipelines';
  const noun = isShader ? 'shader' : 'operator';
  const [largest] = families;
  return {
    title: `${isShader ? 'A shader' : 'An operator'} is compiled for each shape`,
    message: `${plural(extra.length + families.length, 'compile')} built variants of ${plural(families.length, noun)} that differ only in their numbers.`,
    evidence: [
      `The ${noun} with most has ${plural(largest.variants.length, 'variant')}.`,
      ...keyEvidence(varyingKeyParts(variantTexts(facts, largest))),
    ],
    fix: isShader
      ? 'Pass sizes and other numbers in a uniform buffer instead of the WGSL text or override constants, and keep to a few workgroup sizes. With a library, pad inputs to a few fixed shapes.'
      : 'Pad or bucket inputs to a few fixed shapes, or use run-time dimensions where the operator has them.',
    costUs: compileSavingUs(facts, withTheirModules(facts, extra)),
    ...blame(trace, 'cacheEvents', extra),
  };
}

/** Adds the shader module that was made last before each pipeline. */
function withTheirModules(facts: Facts, pipelines: Int32Array): Int32Array {
  const modules = cachesHolding(facts, 'shaders')[0]?.coldMisses ?? [];
  const used = Array.from(pipelines, (row) => modules[countUpTo(modules, row) - 1] ?? NO_ROW);
  return Int32Array.from(new Set([...pipelines, ...used.filter((row) => row !== NO_ROW)]));
}

/** The first line in which the variants' code differs, or else their keys. */
function variantTexts({ trace }: Facts, { variants }: Family): string[] {
  const { strings, cacheEvents, programs } = trace;
  const sample = variants.slice(0, 200);
  const sources = sample.map((row) => (strings[programs.code[cacheEvents.program[row]]] ?? '').split('\n'));
  const line = sources[0].findIndex((text, index) => sources.some((lines) => lines[index] !== text));
  return line < 0
    ? sample.map((row) => strings[cacheEvents.key[row]])
    : sources.map((lines) => (lines[line] ?? '').trim());
}
