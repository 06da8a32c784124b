import type { ReactNode } from 'react';

const FLAGS = [
  ['glslang', '-g'],
  ['glslc', '-g'],
  ['dxc', '-Zi'],
  ['slangc', '-g2'],
];

export function NoSource(): ReactNode {
  return (
    <div className="no-source">
      <h3>This module holds no source</h3>
      <p>Compile it with one of these flags, and do not strip it afterwards.</p>
      <dl>
        {FLAGS.map(([compiler, flag]) => (
          <div key={compiler} className="row">
            <dt className="grow">{compiler}</dt>
            <dd className="mono">{flag}</dd>
          </div>
        ))}
      </dl>
      <p>Or open the GLSL, HLSL or Slang file itself, and SpirScope compiles it.</p>
    </div>
  );
}
