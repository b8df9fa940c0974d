import { FlattenMap, isIgnored, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { limits } from '../../trace/model/limits.ts';
import { STACK_MARK } from '../../trace/recording/page-channel.ts';
import { isLibraryCode } from '../../trace/rules/library-code.ts';
import { withoutUrlSecrets } from '../../trace/rules/private-urls.ts';

const FETCH_TIMEOUT_MS = 2000;
const MOST_SCRIPTS = 1000;
const MOST_FRAMES = 64;
const FRAME = /^([1-9]\d{0,8}):([1-9]\d{0,8}):(.+)$/;
const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)/gm;

/** What esbuild and Rolldown put before each module of a bundle that is not minified. */
const MODULE_COMMENT = /^\s*\/\/(?:#region)? (\S+\.[cm]?[jt]sx?|\S+\.(?:vue|svelte)\S*)$/;

interface Script {
  map: TraceMap | null;
  /** Where each module starts. A library's own source map may lead out of `node_modules`, and hide that it is one. */
  modules: { line: number; isLibrary: boolean }[];
}

/** Turns the stacks that a page sends into `url:line` in the user's own source. */
export class PageLocations {
  private readonly page: URL;
  private readonly scripts = new Map<string, Promise<Script | null>>();

  constructor(pageUrl: string) {
    this.page = new URL(pageUrl);
  }

  /** Any text from the page as it may be stored: a stack becomes a location, and URLs lose their secrets. */
  async storedText(text: string): Promise<string> {
    if (!text.startsWith(STACK_MARK)) return withoutUrlSecrets(text);
    for (const frame of text.slice(STACK_MARK.length).split('\n', MOST_FRAMES)) {
      const [, line, column, script] = FRAME.exec(frame) ?? [];
      const location = script && (await this.userLocation(script, Number(line), Number(column)));
      if (location) return location;
    }
    return '';
  }

  private async userLocation(script: string, line: number, column: number): Promise<string | null> {
    if (!this.scripts.has(script) && this.scripts.size < MOST_SCRIPTS) {
      this.scripts.set(
        script,
        this.readScript(script).catch(() => null),
      );
    }
    const { map, modules } = (await this.scripts.get(script)) ?? {};
    if (modules?.findLast((module) => module.line <= line)?.isLibrary) return null;
    const original = map && originalPositionFor(map, { line, column: column - 1 });
    if (original?.source && isIgnored(map!, original.source)) return null;
    const file = withoutUrlSecrets(original?.source ?? script);
    return isLibraryCode(file) ? null : `${file}:${original?.line ?? line}`;
  }

  private async readScript(script: string): Promise<Script> {
    const code = await this.read(new URL(script));
    const modules = code.split('\n').flatMap((text, index) => {
      const path = MODULE_COMMENT.exec(text)?.[1];
      return path === undefined ? [] : { line: index + 1, isLibrary: isLibraryCode(path) };
    });
    return { modules, map: await this.sourceMapOf(script, code).catch(() => null) };
  }

  private async sourceMapOf(script: string, code: string): Promise<TraceMap | null> {
    const link = [...code.matchAll(MAP_COMMENT)].at(-1)?.[1];
    if (link === undefined) return null;
    const url = new URL(link, script);
    const map = new FlattenMap(await this.read(url), url.protocol === 'data:' ? script : url.href);
    // Mappings are decoded on first use, and bad ones should fail here.
    originalPositionFor(map, { line: 1, column: 0 });
    return map;
  }

  /** The page chooses these URLs, so nothing is read but the site that the user named: no disk, no other server. */
  private async read(url: URL): Promise<string> {
    const isNamedSite = /^https?:$/.test(url.protocol) && url.origin === this.page.origin;
    if (!isNamedSite && url.protocol !== 'data:') throw new Error('not on the profiled site');
    url.username = url.password = '';
    const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      if ((bytes += chunk.length) > limits.recordBytes) throw new Error('too large');
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }
}
