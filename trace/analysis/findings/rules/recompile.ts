import { plural } from '../../../format/plural.ts';
import { formatDuration } from '../../../format/units.ts';
import { costOf } from '../../caches/lookup-tables.ts';
import { groupRows } from '../../math/rows.ts';
import { remade, remadeOnNewDevices } from '../remade.ts';
import { blame, type Facts, type Fault } from '../rule.ts';
import { compileSavingUs } from '../savings.ts';

const LEAST_REPEATS = 3;
/** Libraries build a few duplicates while they load a model. Only this many of one shader matter there. */
const LEAST_REPEATS_WHILE_LOADING = 7;

export function recompile(facts: Facts): Fault[] {
  const { trace } = facts;
  const onNewDevices = remadeOnNewDevices(facts, 'pipelines');
  const pipelines = recurring(facts, [...remade(facts, 'pipelines'), ...onNewDevices]);
  const shaders = recurring(facts, [...remade(facts, 'shaders'), ...remadeOnNewDevices(facts, 'shaders')]);
  const rows = pipelines.length > 0 ? pipelines : shaders;
  if (rows.length < LEAST_REPEATS) return [];
  const evidence = Object.entries({ pipeline: pipelines, 'shader module': shaders })
    .filter(([, made]) => made.length > 0)
    .map(([noun, made]) => {
      const { source } = blame(trace, 'cacheEvents', made);
      const place = source === null ? '' : `, most at ${source.split(/[\\/]/).at(-1)}`;
      const costUs = costOf(trace, made);
      return `It made ${plural(made.length, `duplicate ${noun}`)}${costUs === null ? '' : ` in ${formatDuration(costUs)}`}${place}.`;
    });
  const shaderCount = groupRows(rows, trace.cacheEvents.key, trace.strings.length).length;
  return [
    {
      title: 'The same shader is compiled again',
      message: `${plural(shaderCount, 'shader')} that had been compiled already ${shaderCount === 1 ? 'was' : 'were'} compiled ${plural(rows.length, 'more time')}.`,
      evidence,
      fix:
        onNewDevices.length > rows.length / 2
          ? 'Each new device compiles everything again. Create the device, or the session that owns it, once and keep it.'
          : 'Create each shader module and pipeline once, outside the loop, and keep it.',
      costUs: compileSavingUs(facts, Int32Array.from([...pipelines, ...shaders])),
      ...blame(trace, 'cacheEvents', rows),
    },
  ];
}

function recurring({ trace, analysis: { steps } }: Facts, repeats: number[]): Int32Array {
  const { key, timeUs } = trace.cacheEvents;
  const loadedUs = steps?.timeBoundsUs?.[1];
  const groups = groupRows(Int32Array.from(repeats).sort(), key, trace.strings.length).filter((rows) => {
    if (rows.length >= LEAST_REPEATS_WHILE_LOADING) return true;
    if (loadedUs === undefined) return rows.length >= LEAST_REPEATS;
    return rows.length >= 2 && timeUs[rows[rows.length - 1]] >= loadedUs;
  });
  return Int32Array.from(groups.flatMap((rows) => Array.from(rows))).sort();
}
