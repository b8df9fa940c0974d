import { findSourceMap } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isLibraryCode } from '../../trace/rules/library-code.ts';
import { callSites } from './call-sites.ts';

/** `dist/` when built, `gpu/` when run from source. */
const OWN_FOLDER = fileURLToPath(new URL('..', import.meta.url));

/** A stack costs by its depth, and the user's code is usually this near. */
const NEAR_FRAMES = 12;
/** Under a deep library, as the last call was, a short stack first would be wasted. */
let wasFar = false;

/** For each script seen: null for a library, else the locations of its call sites by offset. */
const scripts = new Map<string, Map<number, string> | null>();

/** `file:line` of the innermost caller that is the user's own code, through source maps; '' if there is none. */
export function userLocation(): string {
  const near = wasFar ? '' : firstUserLocation(callSites(NEAR_FRAMES));
  if (near !== '') return near;
  const sites = callSites();
  wasFar = firstUserLocation(sites.slice(0, NEAR_FRAMES)) === '';
  return firstUserLocation(sites);
}

function firstUserLocation(sites: NodeJS.CallSite[]): string {
  for (const site of sites) {
    const script = site.getFileName() ?? '';
    let locations = scripts.get(script);
    if (locations === undefined) scripts.set(script, (locations = isUserCode(script) ? new Map() : null));
    if (locations === null) continue;
    const offset = site.getPosition();
    let location = locations.get(offset);
    if (location === undefined) locations.set(offset, (location = originalLocation(script, site)));
    if (location !== '') return location;
  }
  return '';
}

function originalLocation(script: string, site: NodeJS.CallSite): string {
  const line = site.getLineNumber() ?? 1;
  const entry = findSourceMap(script)?.findEntry(line - 1, (site.getColumnNumber() ?? 1) - 1);
  if (entry === undefined || !('originalSource' in entry)) return `${pathOf(script)}:${line}`;
  // A bundle holds libraries beside the user's code.
  return isUserCode(entry.originalSource) ? `${pathOf(entry.originalSource)}:${entry.originalLine + 1}` : '';
}

function isUserCode(script: string): boolean {
  return !isLibraryCode(script) && !pathOf(script).startsWith(OWN_FOLDER);
}

function pathOf(script: string): string {
  return script.startsWith('file:///') ? fileURLToPath(script) : script.replace(/\?.*/, '');
}
