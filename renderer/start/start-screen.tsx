import { Copy, FolderOpen, Radio } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '../../trace/format/plural.ts';
import { formatBytes } from '../../trace/format/units.ts';
import { perform, tooltipOf } from '../actions/commands.ts';
import { AS_CURRENT, openPaths } from '../actions/open.ts';
import { copyText } from '../components/copy.ts';
import { IconButton } from '../components/icon-button.tsx';
import { attempt } from '../components/toast.tsx';
import { FileList } from '../files/file-list.tsx';
import { useSession } from '../state/index.ts';
import { ExampleList } from './example-list.tsx';
import { RunForm } from './run-form.tsx';
import './start.css';

const LISTED_FILES = 5;

function open(path: string): void {
  attempt(() => openPaths([path], AS_CURRENT));
}

export function StartScreen(): ReactElement | null {
  const session = useSession((state) => state.session);
  if (session === null) return null;
  const { recent, savedRuns } = session;
  return (
    <div className="start">
      <div className="start-page">
        <p className="start-question">Why does your GPU work wait?</p>
        <div className="start-column">
          <section>
            <h2>Profile your program</h2>
            <p className="muted">Any WebGPU script or web page, unmodified.</p>
            <RunForm />
          </section>
          <section>
            <h2>Or try an example</h2>
            <ExampleList />
          </section>
        </div>
        <div className="start-column">
          <section>
            <h2>Open a recording or log</h2>
            <div className="start-open">
              <div>
                <button
                  type="button"
                  className="button"
                  title={tooltipOf('open')}
                  onClick={() => perform('open')}
                >
                  <FolderOpen /> Open…
                </button>
                <button
                  type="button"
                  className="button"
                  title={tooltipOf('follow')}
                  onClick={() => perform('follow')}
                >
                  <Radio /> Follow a growing log…
                </button>
              </div>
              <p className="muted">
                Or drop a file here: Queuescope, Chrome trace (PyTorch, TensorFlow, JAX, ONNX Runtime, MXNet),
                oneDNN, clDNN, OpenCL Intercept Layer or libxsmm.
              </p>
            </div>
          </section>
          <section aria-label="Recent">
            <h2>Recent</h2>
            {recent.length === 0 && <p className="muted">Files that you open or save are listed here.</p>}
            <FileList files={recent.slice(0, LISTED_FILES)} onPick={open} />
          </section>
          <section aria-label="Saved runs">
            <h2>
              Saved runs
              <span className="muted">
                {plural(savedRuns.count, 'run')}, {formatBytes(savedRuns.bytes)}
              </span>
            </h2>
            <FileList files={savedRuns.latest.slice(0, LISTED_FILES)} onPick={open} />
            <p className="muted">Every run is saved here, and none is ever deleted:</p>
            <p className="start-home">
              <code>{savedRuns.directory}</code>
              <IconButton
                icon={Copy}
                label="Copy the folder's path"
                onClick={() => copyText(savedRuns.directory, 'the path')}
              />
            </p>
          </section>
        </div>
      </div>
    </div>
  );
}
