import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Scope, scopeOfSteps, type Steps } from '../../trace/analysis/index.ts';
import { formatCount } from '../../trace/format/units.ts';
import { limitTo, stepAt } from '../actions/scope.ts';
import { IconButton } from '../components/icon-button.tsx';
import { useAnalysis, useView } from '../state/index.ts';
import { formatLength } from '../timeline/describe.ts';

function isSameScope(a: Scope | null, b: Scope | null): boolean {
  return a?.axis === b?.axis && a?.start === b?.start && a?.end === b?.end;
}

function choicesOf(steps: Steps | null, range: Scope | null): Map<string, Scope | null> {
  const choices = new Map<string, Scope | null>([['Whole run', null]]);
  if (steps === null) return choices;
  const { warmUpCount, count } = steps;
  const firstSteady = Math.min(warmUpCount, count - 1);
  choices.set('One step', scopeOfSteps(steps, range ? stepAt(steps, range) : firstSteady));
  if (warmUpCount > 0) choices.set('Warm-up', scopeOfSteps(steps, 0, warmUpCount - 1));
  return choices.set('Steady state', scopeOfSteps(steps, firstSteady, count - 1));
}

function StepNumber({ steps, index }: { steps: Steps; index: number }): ReactElement {
  const goTo = (wanted: number): void => {
    if (wanted >= 0 && wanted < steps.count) limitTo(scopeOfSteps(steps, Math.floor(wanted)));
  };
  return (
    <>
      <IconButton
        icon={ChevronLeft}
        label="Previous step"
        disabled={index === 0}
        onClick={() => goTo(index - 1)}
      />
      <input
        className="input step-number"
        type="number"
        aria-label="Step"
        min={1}
        max={steps.count}
        value={index + 1}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => goTo(target.valueAsNumber - 1)}
      />
      <span className="muted">of {formatCount(steps.count)}</span>
      <IconButton
        icon={ChevronRight}
        label="Next step"
        disabled={index === steps.count - 1}
        onClick={() => goTo(index + 1)}
      />
    </>
  );
}

/** Limits every view to a step, to the warm-up or to what follows it, and shows a range dragged elsewhere. */
export function ScopePicker(): ReactElement {
  const steps = useAnalysis(({ whole }) => whole?.steps ?? null);
  const range = useView((view) => view.range);
  const choices = choicesOf(steps, range);
  let chosen = [...choices].find(([, scope]) => isSameScope(scope, range))?.[0];
  if (chosen === undefined) {
    chosen = `Range of ${formatLength(range!.axis, range!)}`;
    choices.set(chosen, range);
  }
  return (
    <div className="toolbar-group">
      <select
        className={range ? 'input scope limited' : 'input scope'}
        aria-label="Analysed part"
        title="The part of the run that every figure covers. Drag on the timeline or a chart for any range."
        value={chosen}
        onChange={({ target }) => limitTo(choices.get(target.value) ?? null)}
      >
        {[...choices.keys()].map((label) => (
          <option key={label}>{label}</option>
        ))}
      </select>
      {steps && range && chosen === 'One step' && <StepNumber steps={steps} index={stepAt(steps, range)} />}
    </div>
  );
}
