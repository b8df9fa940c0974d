// Devices that are destroyed with memory in hand.
import { openDevice } from './kit.mjs';

export default async function () {
  for (const label of ['first', 'second']) {
    const { device, buffer } = await openDevice();
    buffer(label, 256);
    device.destroy();
  }
}
