// Opening logs. Every run is a fresh process on a file in the page cache. "Load" is from opening the file to a
// finished store, without the start of the process, as it is for the peers; "report" is the whole command.
// Ours is the median of three runs, and each peer runs once. Memory is the peak resident size.
// QUEUESCOPE_BENCH_EVENTS=10000000 replaces the sizes of the generated traces.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { printFigure } from './harness.ts';
import {
  type Load,
  loadInDevTools,
  loadInPerfetto,
  middleRun,
  ourLoader,
  runCli,
  runNode,
} from './logs/contenders.ts';
import { textLogs, writeTextLog } from './logs/text-logs.ts';

const {
  QUEUESCOPE_TEST_TOOLS: tools,
  QUEUESCOPE_TEST_CORPUS: corpus,
  QUEUESCOPE_BENCH_EVENTS: asked,
} = process.env;
const RUNS = 3;
/** Above this, the file is longer than a string can be, and DevTools fails. */
const DEVTOOLS_MOST_BYTES = 2 ** 29;

const folder = mkdtempSync(join(tmpdir(), 'queuescope-bench-'));
const path = join(folder, 'log');
const loadOnce = ourLoader(folder);
const load = (file: string): Load => middleRun(RUNS, () => loadOnce(file));
const command = (...args: string[]): Load => middleRun(RUNS, () => runCli(folder, args));
const notMeasured = (what: string): void => console.log(`| ${what} | | not measured | | |`);

/** Returns our load of the trace at `path`. */
function compareWithPeers(title: string, hasTargets: boolean): Load {
  const ours = load(path);
  const report = command('report', path, '--json');
  const perfetto = tools ? loadInPerfetto(tools, path) : null;
  if (perfetto === null) notMeasured(`${title}: Perfetto`);
  const beside = (name: string, figure: 'loadMs' | 'peakRssMB', own: Load, factor: number): void =>
    printFigure({
      name: `${title}: ${name}`,
      ours: own[figure],
      unit: figure === 'loadMs' ? 'ms' : 'MB',
      ...(perfetto && {
        peer: { name: 'Perfetto', value: perfetto[figure] },
        atMost: hasTargets ? 1 / factor : undefined,
      }),
    });
  beside('load', 'loadMs', ours, 8);
  beside('report', 'loadMs', report, 5);
  beside('report, memory', 'peakRssMB', report, 3);
  const devTools = statSync(path).size < DEVTOOLS_MOST_BYTES ? loadInDevTools(path) : null;
  if (devTools === null) notMeasured(`${title}: DevTools`);
  else
    printFigure({
      name: `${title}: load`,
      ours: ours.loadMs,
      unit: 'ms',
      peer: { name: 'DevTools', value: devTools.loadMs },
    });
  return ours;
}

function generatedTraces(generator: string): void {
  const cases: [events: number, layout: string][] = asked
    ? [[Number(asked), 'pretty']]
    : [
        [1e6, 'pretty'],
        [1e6, 'compact'],
        [5e6, 'pretty'],
      ];
  for (const [events, layout] of cases) {
    const truth = JSON.parse(
      runNode([generator, String(events), path], { COMPACT: String(Number(layout === 'compact')) }),
    ) as Load;
    const { kernels } = compareWithPeers(`${events / 1e6}M Kineto events, ${layout}`, true);
    if (kernels !== truth.kernels) throw new Error(`Read ${kernels} kernels of ${truth.kernels}.`);
  }
  const recording = join(folder, 'saved.qscope');
  runCli(folder, ['export', path, '--format', 'qscope', '-o', recording]);
  const { loadMs, events } = load(recording);
  printFigure({
    name: 'Reopening the last of these as a recording',
    ours: (loadMs * 1e6) / events,
    unit: 'ns an event',
    atMost: 100,
  });
}

function realTraces(corpusFolder: string): void {
  for (const name of ['kineto-2021-resnet50', 'kineto-mtia']) {
    const packed = join(corpusFolder, 'chrome-trace', `${name}.json.gz`);
    writeFileSync(path, gunzipSync(readFileSync(packed)));
    compareWithPeers(name, false);
    printFigure({ name: `${name}: load from gzip`, ours: load(packed).loadMs, unit: 'ms' });
  }
}

/** Time and memory are linear if neither grows per megabyte from one size to the next. */
function textLogsAtThreeSizes(): void {
  for (const [format, stepLines] of Object.entries(textLogs)) {
    for (const megabytes of [2, 20, 200]) {
      writeTextLog(path, stepLines, megabytes * 1e6);
      const { loadMs, peakRssMB } = load(path);
      const name = `${format} log of ${megabytes} MB (peak ${Math.round(peakRssMB)} MB)`;
      printFigure({
        name,
        ours: loadMs / megabytes,
        unit: 'ms per MB',
        atMost: megabytes === 200 ? 10 : undefined,
      });
    }
  }
}

function smallFileAndExports(): void {
  writeTextLog(path, textLogs.oneDNN, 200_000);
  printFigure({
    name: 'Report of a small log',
    ours: command('report', path).loadMs,
    unit: 'ms',
    atMost: 300,
  });
  writeTextLog(path, textLogs.clDNN, 20e6);
  const { kernels } = loadOnce(path);
  for (const format of ['jsonl', 'csv', 'cldnn', 'chrome', 'qscope']) {
    const { loadMs } = runCli(folder, ['export', path, '--format', format, '-o', join(folder, 'exported')]);
    printFigure({
      name: `Export as ${format}, whole command`,
      ours: (loadMs * 1e3) / kernels,
      unit: 'µs a command',
    });
  }
}

try {
  smallFileAndExports();
  textLogsAtThreeSizes();
  if (corpus) realTraces(corpus);
  else notMeasured('Real traces (set QUEUESCOPE_TEST_CORPUS)');
  if (tools) generatedTraces(join(tools, 'gen-kineto.mjs'));
  else notMeasured('Generated traces (set QUEUESCOPE_TEST_TOOLS)');
} finally {
  rmSync(folder, { recursive: true, force: true });
}
