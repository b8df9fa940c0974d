import { type ReactElement, useId } from 'react';
import { useReply } from '../components/use-reply.ts';

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  onChange: (value: string) => void;
  required?: boolean;
}

/** A path on the host's machine, completed as it is typed. */
export function PathInput({ label, value, onChange, placeholder, required = true }: Props): ReactElement {
  const listId = useId();
  const completions = useReply('completePath', value === '' ? null : { prefix: value });
  return (
    <>
      <input
        className="input path-input"
        aria-label={label}
        placeholder={placeholder}
        list={listId}
        required={required}
        autoComplete="off"
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={listId}>
        {completions?.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  );
}
