import type { AdapterInfo } from '../../trace/model/notes.ts';
import { messageOf, UserError } from '../../trace/model/user-error.ts';
import { type AdapterChoice, adapterChoices, RunVariable } from '../../trace/recording/run-environment.ts';
import type { AdapterRequest } from './adapter-request.ts';
import { describeAdapter } from './describe-adapter.ts';
import { offerSoftwareDriver } from './software-driver.ts';

/** For `create()`. Without it, Dawn rounds timestamps to 65.5 µs and small kernels read 0. */
export const EXACT_TIMESTAMPS_FLAG = 'disable-dawn-features=timestamp_quantization';

/** The backend that Dawn uses in Node on this system. */
export const PLATFORM_BACKEND: AdapterInfo['backend'] =
  process.platform === 'win32' ? 'd3d12' : process.platform === 'darwin' ? 'metal' : 'vulkan';

export interface OpenAdapter {
  gpu: GPU;
  adapter: GPUAdapter;
  info: AdapterInfo;
}

/** Dawn crashes if the object from `create()` is collected while anything made from it lives. */
const instances = new Map<string, GPU>();

/** What the run asks for; `auto` outside a run. */
export function adapterChoiceOfRun(): AdapterChoice {
  return adapterChoices.find((choice) => choice === process.env[RunVariable.adapter]) ?? 'auto';
}

export function adapterOptionsFor(choice: AdapterChoice): GPURequestAdapterOptions {
  if (choice === 'software') return { forceFallbackAdapter: true };
  return { powerPreference: choice === 'auto' ? 'high-performance' : choice };
}

/** Loads Dawn and finds a real GPU, or else a software one. */
export async function openAdapter(request: AdapterRequest = adapterChoiceOfRun()): Promise<OpenAdapter> {
  if (request !== 'null') offerSoftwareDriver(request);
  const gpu = await instanceWith(request === 'null' ? 'backend=null' : EXACT_TIMESTAMPS_FLAG);
  const adapter = await gpu.requestAdapter(request === 'null' ? {} : adapterOptionsFor(request));
  if (adapter === null) throw withoutStackIfUncaught(new UserError(noAdapterMessage(request)));
  return { gpu, adapter, info: describeAdapter(adapter.info, PLATFORM_BACKEND) };
}

async function instanceWith(flag: string): Promise<GPU> {
  const { create } = await import('webgpu').catch((error: unknown) => {
    throw new UserError(`The webgpu package did not load: ${messageOf(error).split('\n')[0]}`);
  });
  if (!instances.has(flag)) instances.set(flag, create([flag]));
  return instances.get(flag)!;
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
  if (process.platform !== 'linux')
    return `${problem} Update the graphics driver, or choose another adapter.`;
  const drivers = process.env.VK_DRIVER_FILES ?? process.env.VK_ICD_FILENAMES;
  return (
    `${problem}${drivers ? ` The Vulkan drivers tried were ${drivers}.` : ''} ` +
    "Install your GPU's Vulkan driver, or a software one: sudo apt-get install chromium libvulkan1"
  );
}
