import type { ReactElement } from 'react';
import { type RunOptions, useRunOptions } from '../actions/run.ts';
import './start.css';

const timings: Record<RunOptions['timing'], string> = {
  kernel: 'Each kernel',
  pass: 'Each pass',
  off: 'Off',
};

const adapters: Record<RunOptions['adapter'], string> = {
  auto: 'Automatic',
  'high-performance': 'High performance',
  'low-power': 'Low power',
  software: 'Software',
};

interface ChoiceProps {
  label: string;
  option: 'timing' | 'adapter';
  choices: Record<string, string>;
}

function Choice({ label, option, choices }: ChoiceProps): ReactElement {
  const value = useRunOptions((options) => options[option]);
  return (
    <label className="field">
      <span className="muted">{label}</span>
      <select
        className="input"
        value={value}
        onChange={({ target }) => useRunOptions.setState({ [option]: target.value })}
      >
        {Object.entries(choices).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The settings of the next run, whether of an example, a script, a page or the editor's text. */
export function RunOptionFields(): ReactElement {
  const argumentText = useRunOptions((options) => options.argumentText);
  return (
    <div className="run-options">
      <Choice label="Timing" option="timing" choices={timings} />
      <Choice label="Adapter" option="adapter" choices={adapters} />
      <input
        className="input"
        aria-label="Arguments"
        placeholder="Arguments"
        spellCheck={false}
        value={argumentText}
        onChange={({ target }) => useRunOptions.setState({ argumentText: target.value })}
      />
    </div>
  );
}
