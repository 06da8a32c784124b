import './compile.css';
import type { ReactNode } from 'react';
import { languageOfFile } from '../../../core/analysis/source/languages';
import { useLauncher, type Shader } from '../../platform/runs/launcher';
import { Button } from '../../ui/Button';
import { CompileErrors } from './CompileErrors';
import { CompileForm } from './CompileForm';

/** In the run dialog, what comes before the pipeline. The compiler's messages take the place of its picker. */
export function CompileStep({ shader, children: picker }: { shader: Shader; children: ReactNode }): ReactNode {
  const report = useLauncher((state) => state.report);
  const { compile, flags } = shader;
  const language = languageOfFile(shader.name);
  const pipelineButton = (
    <Button
      kind="quiet"
      text="Choose the pipeline…"
      onClick={() => useLauncher.setState({ shader: { ...shader, flags: undefined }, report: undefined })}
    />
  );
  return (
    <>
      {compile && language && (
        <CompileForm
          language={language}
          options={compile}
          onChange={(change) => useLauncher.setState({ shader: { ...shader, compile: { ...compile, ...change } } })}
        />
      )}
      {report ? (
        <CompileErrors report={report} syntax={language === 'glsl' ? 'glsl' : 'hlsl'}>
          {pipelineButton}
        </CompileErrors>
      ) : flags ? (
        <div className="same-pipeline muted">
          With the same pipeline as before.
          {pipelineButton}
        </div>
      ) : (
        picker
      )}
    </>
  );
}
