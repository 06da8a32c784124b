import './start.css';
import { FolderOpen, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { Slot } from '../../platform/features';
import { useSetup } from '../../platform/queries';
import { openShader } from '../../platform/runs/launcher';
import { useOpen } from '../../platform/runs/open';
import { Button, FileButton } from '../../ui/Button';
import { TopBar } from '../../widgets/TopBar';
import { PathField } from './PathField';

export function StartScreen(): ReactNode {
  const { host, version } = useSetup();
  return (
    <>
      <TopBar>
        <span className="figure">{version}</span>
      </TopBar>
      <main className="start">
        <div className="start-columns">
          <header>
            <h1>See what the optimizer did to your shader</h1>
            <p className="muted">Open SPIR-V, GLSL, HLSL or Slang, run a pipeline, and step through it pass by pass.</p>
          </header>
          <div className="start-column">
            <section aria-label="Open">
              <h2 className="section-title">Open</h2>
              {host === 'desktop' ? <DesktopOpener /> : <BrowserOpener />}
            </section>
            <Samples />
          </div>
          <Slot name="besideStart" />
        </div>
      </main>
    </>
  );
}

function DesktopOpener(): ReactNode {
  const open = useOpen();
  return (
    <div className="card drop-hint">
      <Button kind="primary" icon={FolderOpen} text="Open a file…" onClick={() => open()} />
      <span className="muted">or drop one anywhere in this window</span>
    </div>
  );
}

function BrowserOpener(): ReactNode {
  const open = useOpen();

  return (
    <div className="card opener">
      <PathField />
      <div className="row upload">
        <span className="muted grow">Or drop a file anywhere in this window.</span>
        <FileButton icon={Upload} text="Upload…" onChoose={([file]) => open([{ file }])} />
      </div>
    </div>
  );
}

function Samples(): ReactNode {
  const { samples } = useSetup();
  return (
    <section aria-label="Samples">
      <h2 className="section-title">Samples</h2>
      <div className="samples">
        {samples.map(({ fileName, title, stage, description, showsPicture }) => (
          <button
            key={fileName}
            type="button"
            className="card sample column"
            onClick={() =>
              openShader({
                source: { kind: 'sample', fileName },
                name: fileName,
                origin: `Sample: ${title}`,
                arrangement: showsPicture ? 'view=picture&side=source' : undefined,
              })
            }
          >
            <span className="row">
              <strong className="grow">{title}</strong>
              <span className="chip">{stage}</span>
            </span>
            <span className="muted">{description}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
