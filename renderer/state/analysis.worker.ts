import { expose } from 'comlink';
import { type Analysis, analyze, type Scope } from '../../trace/analysis/index.ts';
import { TraceReceiver, type TraceUpdate } from './trace-mirror.ts';

const receiver = new TraceReceiver();

const analyser = {
  analyze(update: TraceUpdate, scope: Scope | null): Analysis {
    return analyze(receiver.unpack(update), scope);
  },
};

export type Analyser = typeof analyser;
expose(analyser);
