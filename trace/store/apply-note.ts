import { limits } from '../model/limits.ts';
import type { Note, NoteOf } from '../model/notes.ts';
import type { Trace } from '../model/trace.ts';

export function applyNote(trace: Trace, note: Note): void {
  switch (note.type) {
    case 'info':
      trace.info = { ...trace.info, ...note.info };
      break;
    case 'property':
      upsert(trace.properties, fieldsOf(note), (old) => old.section === note.section && old.key === note.key);
      break;
    case 'cache':
      upsert(trace.caches, fieldsOf(note), (old) => old.name === note.name);
      break;
    case 'lack':
      upsert(trace.lacks, fieldsOf(note), (old) => old.message === note.message);
      break;
    case 'problem':
      addProblem(trace, fieldsOf(note));
      break;
    case 'error':
      if (trace.errors.length < limits.listedProblems) trace.errors.push(fieldsOf(note));
      else addProblem(trace, { line: null, message: note.message });
      break;
    case 'cut':
      // The first cut is always listed, since it says why the trace is incomplete.
      if (trace.cutShort && trace.problems.length >= limits.listedProblems) addProblem(trace, fieldsOf(note));
      else trace.problems.unshift(fieldsOf(note));
      trace.cutShort = true;
      break;
    case 'end':
      trace.end = fieldsOf(note);
  }
}

function fieldsOf<N extends Note>({ type: _type, ...fields }: N): Omit<N, 'type'> {
  return fields;
}

function upsert<T>(list: T[], item: T, isSame: (old: T) => boolean): void {
  const index = list.findIndex(isSame);
  if (index >= 0) list[index] = item;
  else if (list.length < limits.listedProblems) list.push(item);
}

function addProblem({ problems }: Trace, problem: NoteOf<'problem'>): void {
  if (problems.length < limits.listedProblems) {
    problems.push(problem);
    return;
  }
  const counted = problems[problems.length - 1].count === undefined ? undefined : problems.pop();
  const count = (counted?.count ?? 0) + (problem.count ?? 1);
  problems.push({ line: null, message: `${count} more problems are not listed.`, count });
}
