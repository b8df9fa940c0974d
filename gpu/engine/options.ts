import type { AdapterInfo, TimingMode } from '../../trace/model/notes.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { adapterChoices, RunVariable, timingModes } from '../../trace/recording/run-environment.ts';
import type { AdapterRequest } from '../device/adapter-request.ts';
import { adapterChoiceOfRun } from '../device/open-adapter.ts';
import { checkChoice, checkOptions } from './check-options.ts';

const orders = ['in-order', 'out-of-order', 'waves'] as const;
export type Order = (typeof orders)[number];

export interface EngineOptions {
  /** `out-of-order` if left out. */
  order?: Order;
  /** The run's setting if left out, and `off` outside a run. */
  timing?: TimingMode;
  /** The power preference, or `software`. The run's setting if left out. */
  adapter?: AdapterRequest;
  /** The most commands on the device at once. Later ones wait on the host. */
  inFlightLimit?: number;
  /** Runs only the kernels of this name, to study one alone. */
  onlyKernel?: string;
  /** Names each kernel run after the spans around it, as in `block1/conv`. */
  meaningfulNames?: boolean;
  /** A folder that gets the source of every kernel compiled. */
  dumpShadersTo?: string;
  pipelineCacheCapacity?: number;
  bindGroupCacheCapacity?: number;
  /** The most idle memory that the buffer pool keeps. */
  poolBytes?: number;
}

export type Settings = Required<EngineOptions>;

/** What every thread knows about the engine. */
export interface EngineFacts {
  settings: Settings;
  adapter: AdapterInfo;
  limits: Readonly<Record<string, number>>;
  features: readonly string[];
  isRecorded: boolean;
}

export function settingsFrom(options: EngineOptions): Settings {
  const defaults: Settings = {
    order: 'out-of-order',
    timing: timingModes.find((mode) => mode === process.env[RunVariable.timing]) ?? 'off',
    adapter: adapterChoiceOfRun(),
    inFlightLimit: Infinity,
    onlyKernel: '',
    meaningfulNames: false,
    dumpShadersTo: '',
    pipelineCacheCapacity: 1024,
    bindGroupCacheCapacity: 4096,
    poolBytes: 256 * 2 ** 20,
  };
  checkOptions('createEngine', options, Object.keys(defaults));
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const settings: Settings = { ...defaults, ...Object.fromEntries(given) };
  checkChoice('order', settings.order, orders);
  checkChoice('timing', settings.timing, timingModes);
  checkChoice('adapter', settings.adapter, [...adapterChoices, 'null']);
  for (const name of ['inFlightLimit', 'pipelineCacheCapacity', 'bindGroupCacheCapacity'] as const) {
    const value = settings[name];
    if (!(value >= 1) || Math.floor(value) !== value)
      throw new UserError(`${name} must be a whole number from 1 up, not ${value}.`);
  }
  if (!(settings.poolBytes >= 0))
    throw new UserError(`poolBytes must be 0 or more, not ${settings.poolBytes}.`);
  return settings;
}
