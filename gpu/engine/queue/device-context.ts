import type { DawnPoll } from '../../device/dawn-poll.ts';
import type { EngineFacts } from '../options.ts';
import type { DeviceFaults } from './device-faults.ts';
import type { DeviceLog } from './device-log.ts';

/** What every part of the queue works with. */
export interface DeviceContext {
  readonly device: GPUDevice;
  readonly poll: DawnPoll;
  readonly faults: DeviceFaults;
  readonly log: DeviceLog;
  readonly facts: EngineFacts;
}
