import { useEffect, useState } from 'preact/hooks';
import type { Preferences } from '../../../engine/conclude.js';
import type { Report } from '../../../model/report/report.js';
import type { Progress } from '../../../sources/files/read-files.js';
import { Engine } from './engine.js';
import type { Given } from './protocol.js';

export interface Diagnosis {
  /** Set while it reads. */
  progress?: Progress;
  report?: Report;
  failure?: string;
}

/** Reads `files` whenever they change, and words the result anew whenever the preferences do. No files cancels. */
export function useDiagnosis(files: Given[] | undefined, { lang, distro }: Preferences): Diagnosis {
  const [state, setState] = useState<Diagnosis & { of?: Given[] }>({});
  const [read, setRead] = useState<{ engine: Engine; of: Given[] }>();

  useEffect(() => {
    if (!files) return;
    const engine = new Engine((progress) => setState({ of: files, progress }));
    engine.call('read', files).then(
      () => setRead({ engine, of: files }),
      ({ message }) => setState({ of: files, failure: message }),
    );
    return () => engine.stop();
  }, [files]);

  useEffect(() => {
    read?.engine.call('conclude', { lang, distro }).then(
      (report) => setState({ of: read.of, report }),
      ({ message }) => setState({ of: read.of, failure: message }),
    );
  }, [read, lang, distro]);

  if (!files) return {};
  return state.of === files ? state : { progress: { source: files[0]?.name ?? '', bytes: 0, totalBytes: undefined } };
}
