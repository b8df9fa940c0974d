import { STACK_MARK } from '../../../trace/recording/page-channel.ts';
import { isLibraryCode } from '../../../trace/rules/library-code.ts';
import { callSites } from '../../location/call-sites.ts';

const REMEMBERED_STACKS = 4096;

/** A number for each script seen, and 0 for a library's. Capture's own code has no name, and so is one. */
const scriptNumbers = new Map<string, number>();
const stacks = new Map<string, string>();

/** The frames of the present call that may be the user's, for the runner to take through source maps. */
export function pageStack(): string {
  const sites = callSites().filter((site) => scriptNumber(site) !== 0);
  if (sites.length === 0) return '';
  // Lines and columns are slower to get than offsets.
  const key = sites.map((site) => `${scriptNumber(site)}:${site.getPosition()}`).join();
  let stack = stacks.get(key);
  if (stack === undefined) {
    if (stacks.size === REMEMBERED_STACKS) stacks.clear();
    const frames = sites.map(
      (site) => `${site.getLineNumber()}:${site.getColumnNumber()}:${site.getFileName()}`,
    );
    stacks.set(key, (stack = STACK_MARK + frames.join('\n')));
  }
  return stack;
}

function scriptNumber(site: NodeJS.CallSite): number {
  const script = site.getFileName() ?? '';
  let number = scriptNumbers.get(script);
  if (number === undefined)
    scriptNumbers.set(script, (number = isLibraryCode(script) ? 0 : scriptNumbers.size + 1));
  return number;
}
