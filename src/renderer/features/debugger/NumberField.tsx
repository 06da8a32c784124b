import { useState, type ReactNode } from 'react';

interface Props {
  readonly label: string;
  readonly value: number;
  readonly min: number;
  readonly max: number;
  /** Gets only whole numbers within the bounds. */
  readonly onChange: (value: number) => void;
  /** After the field. */
  readonly children?: ReactNode;
}

export function NumberField({ label, value, min, max, onChange, children }: Props): ReactNode {
  const [invalid, setInvalid] = useState<string>();
  return (
    <span className="number-field">
      <label>
        {label}
        <input
          type="number"
          required
          min={min}
          max={max}
          title={`From ${min} to ${max}`}
          aria-invalid={invalid !== undefined}
          value={invalid ?? value}
          onChange={({ target }) => {
            setInvalid(target.validity.valid ? undefined : target.value);
            if (target.validity.valid) onChange(target.valueAsNumber);
          }}
          onBlur={() => setInvalid(undefined)}
        />
      </label>
      {children}
    </span>
  );
}
