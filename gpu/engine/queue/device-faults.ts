/**
 * The errors of the WebGPU calls just made. Error scopes answer through a promise, by when a bad pipeline
 * would have spoilt a command buffer full of good work; Dawn in Node raises this event inside the failing call.
 */
export class DeviceFaults {
  private first: GPUError | null = null;

  constructor(device: GPUDevice) {
    device.addEventListener('uncapturederror', (event) => {
      event.preventDefault();
      this.first ??= event.error;
    });
  }

  /** The first error since the last call, in one line. Those after it only follow from it. */
  take(): string | null {
    const { first } = this;
    this.first = null;
    return first && first.message.trim().split('\n')[0];
  }
}
