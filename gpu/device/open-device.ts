import { messageOf, UserError } from '../../trace/model/user-error.ts';
import { ENGINE_DEVICE_LABEL } from './engine-label.ts';
import type { OpenAdapter } from './open-adapter.ts';

const WANTED_FEATURES: GPUFeatureName[] = ['timestamp-query', 'shader-f16', 'subgroups'];
/** Workgroup counts and buffer sizes. The limits of rendering and of alignment stay at their defaults. */
const WANTED_LIMITS =
  /^max(Compute|Buffer|BindGroups$|Dynamic|(Storage|Uniform)Buffer(BindingSize|sPerShaderStage))/;
/** Dawn passes on a driver's "no limit" of 2^32 - 1 or 2^64 - 1, and refuses a request for either. */
const LARGEST_LIMIT = 2 ** 32 - 4;

export interface OpenDevice {
  device: GPUDevice;
  features: GPUFeatureName[];
  limits: Record<string, number>;
}

/** A device with all that the adapter offers to compute. */
export async function openDevice({ adapter, info, poll }: OpenAdapter): Promise<OpenDevice> {
  const features = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  const largestLimits = Object.entries(limitsOf(adapter))
    .filter(([name]) => WANTED_LIMITS.test(name))
    .map(([name, value]) => [name, Math.min(value, LARGEST_LIMIT)]);
  const descriptor = {
    label: ENGINE_DEVICE_LABEL,
    requiredFeatures: features,
    requiredLimits: Object.fromEntries(largestLimits),
  };
  const device = await poll
    .learnFrom(() => adapter.requestDevice(descriptor))
    .catch((error: unknown) => {
      throw new UserError(`${info.name} gave no device: ${messageOf(error).split('\n')[0]}`);
    });
  return { device, features, limits: limitsOf(device) };
}

function limitsOf({ limits }: GPUAdapter | GPUDevice): Record<string, number> {
  const numbers: Record<string, number> = {};
  // They are getters on the prototype.
  for (const name in limits) {
    const value: unknown = limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') numbers[name] = value;
  }
  return numbers;
}
