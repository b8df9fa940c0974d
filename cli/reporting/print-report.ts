import { loadTrace } from '../../main/logs/load-trace.ts';
import { analyze } from '../../trace/analysis/index.ts';
import { type OutputOptions, renderDocument } from '../output/document.ts';
import { printableJson } from '../output/escape.ts';
import { reportDocument } from '../output/report-document.ts';
import { reportJson } from '../output/report-json.ts';
import { chooseScope, type ScopeOptions } from './choose-scope.ts';

export interface ReportOptions extends OutputOptions, ScopeOptions {
  top: number;
}

export async function printReport(paths: string[], options: ReportOptions): Promise<void> {
  const trace = await loadTrace(paths);
  const analysis = analyze(trace, chooseScope(trace, options));
  const text = options.json
    ? printableJson(reportJson(trace, analysis))
    : renderDocument(reportDocument(trace, analysis, options.top), options);
  process.stdout.write(`${text}\n`);
}
