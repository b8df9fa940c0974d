import { isMainThread } from 'node:worker_threads';
import type { AdapterInfo, TimingMode } from '../../../trace/model/notes.ts';
import {
  adapterChoiceOfRun,
  adapterFlagsFor,
  adapterOptionsFor,
  EXACT_TIMESTAMPS_FLAG,
  PLATFORM_BACKEND,
} from '../../device/open-adapter.ts';
import { offerSoftwareDriver } from '../../device/software-driver.ts';
import { backendNamed } from '../../device/backend-names.ts';
import type { Interfaces } from '../host.ts';
import { replaceMethod } from '../patcher.ts';
import { watchForPolls } from './event-pump.ts';
import { copySharedData } from './shared-data.ts';

export interface DawnAddon {
  create(flags: string[]): GPU;
  globals: Interfaces;
}

/** Dawn crashes if the object from `create()` is collected, and capture reads times after the program lets go. */
const instances: unknown[] = [];
let backend = PLATFORM_BACKEND;

/** The backend of the latest instance. */
export function dawnBackend(): AdapterInfo['backend'] {
  return backend;
}

/** Calls back with every copy of Dawn that this thread loads, however it is imported, before its importer sees it. */
export function onDawnLoaded(listener: (addon: DawnAddon) => void): void {
  replaceMethod(
    process,
    'dlopen',
    (dlopen) =>
      function (this: unknown, ...args: [{ exports?: Partial<DawnAddon> }]) {
        const result = dlopen.apply(this, args);
        const { exports } = args[0];
        if (typeof exports?.create === 'function' && exports.globals?.GPUDevice)
          listener(exports as DawnAddon);
        return result;
      },
  );
}

/** Makes the addon find an adapter, take the one that the run asks for, and time exactly. */
export function prepareAddon(addon: DawnAddon, timing: TimingMode): void {
  const choice = adapterChoiceOfRun();
  replaceMethod(
    addon,
    'create',
    (create) =>
      function (this: unknown, ...args: [string[]]) {
        if (isMainThread) offerSoftwareDriver(choice);
        const [flags] = args;
        if (Array.isArray(flags) && flags.every((flag) => typeof flag === 'string')) {
          const named = flags.findLast((flag) => flag.startsWith('backend='))?.slice('backend='.length);
          backend = named === undefined ? PLATFORM_BACKEND : backendNamed(named);
          args[0] = [...(timing === 'off' ? flags : withExactTimestamps(flags)), ...adapterFlagsFor(choice)];
        }
        instances.push(create.apply(this, args));
        return instances.at(-1);
      },
  );

  const { GPU, GPUAdapter } = addon.globals;
  if (choice !== 'auto') {
    replaceMethod(
      GPU?.prototype,
      'requestAdapter',
      (request) =>
        function (this: unknown, options?: object) {
          return request.call(this, { ...options, ...adapterOptionsFor(choice) });
        },
    );
  }
  watchForPolls(GPUAdapter?.prototype);

  copySharedData(addon.globals);
}

/** Of two flags with one name Dawn keeps the last, so the program's own list is extended. */
function withExactTimestamps(flags: string[]): string[] {
  const [name, toggle] = EXACT_TIMESTAMPS_FLAG.split('=');
  const own = flags.findLast((flag) => flag.startsWith(`${name}=`));
  return [...flags, own ? `${own},${toggle}` : EXACT_TIMESTAMPS_FLAG];
}
