import type { ComponentProps, ReactNode } from 'react';

interface Props<Value> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  readonly label?: string;
  readonly choices: readonly (readonly [value: Value, text: string])[];
  /** The text of a first choice, which stands for undefined. */
  readonly none?: string;
  readonly value: Value | undefined;
  readonly onChange: (value: Value | undefined) => void;
}

export function Select<Value extends string | number>(props: Props<Value>): ReactNode {
  const { label, choices, none, value = '', onChange, ...rest } = props;
  const choose = (text: string): void => onChange(choices.find(([each]) => String(each) === text)?.[0]);
  return (
    <select aria-label={label} value={value} onChange={({ target }) => choose(target.value)} {...rest}>
      {none && <option value="">{none}</option>}
      {choices.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}
