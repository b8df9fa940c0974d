import { expose } from 'comlink';
import type { Trace } from '../../trace/model/trace.ts';
import { excerptOf, type Subject } from './excerpt.ts';
import { layOut } from './lay-out.ts';
import type { GraphPicture } from './picture.ts';

const grapher = {
  picture: (trace: Trace, subject: Subject): GraphPicture => layOut(excerptOf(trace, subject)),
};

export type Grapher = typeof grapher;
expose(grapher);
