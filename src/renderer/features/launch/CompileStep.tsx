import './compile.css';
import type { ReactNode } from 'react';
import { languageOf } from '../../../core/analysis/source/languages';
import { isSceneName } from '../../../core/base/scene-file';
import { guessedCompileOptions } from '../../platform/runs/compile-request';
import { useLauncher, type Shader } from '../../platform/runs/launcher';
import { Button } from '../../ui/Button';
import { CompileErrors } from './CompileErrors';
import { CompileForm } from './CompileForm';

/** In the run dialog, what comes before the pipeline. The compiler's messages take the place of its picker. */
export function CompileStep({ shader, children: picker }: { shader: Shader; children: ReactNode }): ReactNode {
  const report = useLauncher((state) => state.report);
  const { compile, flags } = shader;
  const language = compile && languageOf(shader.name, compile);
  const isFile = shader.source.kind === 'path' || shader.source.kind === 'upload';
  const mayBeSource = isFile && !isSceneName(shader.name) && !/\.(spv|spvasm|spirv)$|#/i.test(shader.name);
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
          key={shader.origin}
          language={language}
          options={compile}
          onChange={(change) => useLauncher.setState({ shader: { ...shader, compile: { ...compile, ...change } } })}
        />
      )}
      {!compile && mayBeSource && (
        <div className="row muted">
          It is read as SPIR-V.
          <Button
            kind="quiet"
            text="Compile it as source…"
            onClick={() => useLauncher.setState({ shader: { ...shader, compile: guessedCompileOptions(shader.name) } })}
          />
        </div>
      )}
      {report ? (
        <CompileErrors report={report} syntax={language === 'glsl' ? 'glsl' : 'hlsl'}>
          {pipelineButton}
        </CompileErrors>
      ) : flags ? (
        <div className="same-pipeline muted">
          {shader.project ? `With the pipeline of ${shader.project}.` : 'With the same pipeline as before.'}
          {pipelineButton}
        </div>
      ) : (
        picker
      )}
    </>
  );
}
