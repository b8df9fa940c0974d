import type { AdapterInfo } from '../../trace/model/notes.ts';
import { messageOf, UserError } from '../../trace/model/user-error.ts';
import { type AdapterChoice, adapterChoices, RunVariable } from '../../trace/recording/run-environment.ts';
import { backendNamed } from './backend-names.ts';
import type { AdapterRequest } from './adapter-request.ts';
import { DawnPoll } from './dawn-poll.ts';
import { describeAdapter } from './describe-adapter.ts';
import { offerSoftwareDriver } from './software-driver.ts';

/** For `create()`. Without it, Dawn rounds timestamps to 65.5 µs and small kernels read 0. */
export const EXACT_TIMESTAMPS_FLAG = 'disable-dawn-features=timestamp_quantization';

/** The backend that Dawn uses in Node on this system, unless `create()` names another. */
export const PLATFORM_BACKEND: AdapterInfo['backend'] = backendNamed(
  process.env.DAWNNODE_BACKEND ||
    (process.platform === 'win32' ? 'd3d12' : process.platform === 'darwin' ? 'metal' : 'vulkan'),
);

interface Instance {
  gpu: GPU;
  poll: DawnPoll;
}

export interface OpenAdapter extends Instance {
  adapter: GPUAdapter;
  info: AdapterInfo;
}

/** Dawn crashes if the object from `create()` is collected while anything made from it lives. */
const instances = new Map<'null' | 'software' | 'any', Instance>();

/** What the run asks for; `auto` outside a run. */
export function adapterChoiceOfRun(): AdapterChoice {
  return adapterChoices.find((choice) => choice === process.env[RunVariable.adapter]) ?? 'auto';
}

/** For `create()`. To Dawn only SwiftShader is a fallback adapter, so Windows's own is picked by name. */
export function adapterFlagsFor(choice: AdapterChoice): string[] {
  const isWarp = choice === 'software' && process.platform === 'win32';
  return isWarp ? ['adapter=Microsoft Basic Render Driver'] : [];
}

export function adapterOptionsFor(choice: AdapterChoice): GPURequestAdapterOptions {
  if (choice === 'software') return { forceFallbackAdapter: process.platform !== 'win32' };
  return { powerPreference: choice === 'auto' ? 'high-performance' : choice };
}

/** Loads Dawn and finds a real GPU, or else a software one. */
export async function openAdapter(request: AdapterRequest = adapterChoiceOfRun()): Promise<OpenAdapter> {
  // The offer holds for the whole process, in which another engine may ask for another adapter.
  if (request !== 'null') offerSoftwareDriver(adapterChoiceOfRun());
  const instance = await instanceFor(request);
  const options = request === 'null' ? {} : adapterOptionsFor(request);
  // Dawn rejects when no adapter has the name in its flags.
  const adapter = await instance.gpu.requestAdapter(options).catch(() => null);
  if (adapter === null) throw withoutStackIfUncaught(new UserError(noAdapterMessage(request)));
  return { ...instance, adapter, info: describeAdapter(adapter.info, PLATFORM_BACKEND) };
}

/** An instance keeps the Vulkan devices that its first request found, so one that found only SwiftShader stands apart. */
async function instanceFor(request: AdapterRequest): Promise<Instance> {
  const { create } = await import('webgpu').catch((error: unknown) => {
    throw new UserError(`The webgpu package did not load: ${messageOf(error).split('\n')[0]}`);
  });
  const kind = request === 'null' || request === 'software' ? request : 'any';
  if (!instances.has(kind)) {
    const flags =
      request === 'null' ? ['backend=null'] : [EXACT_TIMESTAMPS_FLAG, ...adapterFlagsFor(request)];
    instances.set(kind, { gpu: create(flags), poll: new DawnPoll() });
  }
  return instances.get(kind)!;
}

/** The fault is the machine's, so a stack would only point at innocent code. */
function withoutStackIfUncaught(error: Error): Error {
  process.on('uncaughtExceptionMonitor', (uncaught) => {
    if (uncaught !== error || process.listenerCount('uncaughtException') > 0) return;
    console.error(`Error: ${error.message}`);
    process.exit(1);
  });
  return error;
}

function noAdapterMessage(request: AdapterRequest): string {
  const problem = `No ${request === 'software' ? 'software' : 'WebGPU'} adapter was found.`;
  if (process.platform === 'darwin' && request === 'software') return `${problem} macOS has none.`;
  if (process.platform !== 'linux')
    return `${problem} Update the graphics driver, or choose another adapter.`;
  const drivers = process.env.VK_DRIVER_FILES ?? process.env.VK_ICD_FILENAMES;
  return (
    `${problem}${drivers ? ` The Vulkan drivers tried were ${drivers}.` : ''} ` +
    "Install your GPU's Vulkan driver, or a software one: sudo apt-get install chromium libvulkan1"
  );
}
