import './scene.css';
import type { ReactNode } from 'react';
import { useSpecialization } from '../../session/scene';
import { TextField } from './controls';
import { useSceneActions } from './requests';

/** The scene's specialization constants, above the figures that depend on them. */
export function ConstantFields(): ReactNode {
  const { fields, spec } = useSpecialization();
  const { edit } = useSceneActions();
  if (fields.length === 0) return null;
  const count = Object.keys(spec ?? {}).length;
  return (
    <details className="scene-constants" open={fields.length <= 6}>
      <summary>
        Specialization constants{' '}
        <span className="muted">
          {count > 0
            ? `${count} of ${fields.length} set in the scene; the others have their defaults. The timeline’s plots use none`
            : 'none is set'}
        </span>
      </summary>
      <div>
        {fields.map(({ specId, label, type, text, isGiven }) => (
          <TextField
            key={specId}
            {...{ label, text, isGiven }}
            name={`Specialize ${label}`}
            hint={`${type}, SpecId ${specId}. Enter sets it`}
            onCommit={(typed) => edit({ kind: 'set', name: specId, text: typed })}
          />
        ))}
      </div>
    </details>
  );
}
