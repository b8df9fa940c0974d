import { SpanKind } from '../../../trace/model/kinds.ts';
import { withoutUrlSecrets } from '../../../trace/rules/private-urls.ts';
import type { Patcher } from '../patcher.ts';
import type { Encoder } from '../state/encoder.ts';

interface Encoding {
  encoder: Encoder;
}

/** A debug group is a span over the time spent encoding it, and a field of each command inside it. */
export function patchDebugGroups(patcher: Patcher): void {
  for (const type of ['GPUCommandEncoder', 'GPUComputePassEncoder', 'GPURenderPassEncoder']) {
    patcher.observe(type, 'pushDebugGroup', ({ encoder }: Encoding, [name]: [string]) => {
      const { debugGroups, device } = encoder;
      const outer = debugGroups.length > 0 ? `${debugGroups.at(-1)!.path} › ` : '';
      const path = outer + withoutUrlSecrets(String(name));
      const detail = device.capture.text(JSON.stringify({ debugGroup: path }));
      debugGroups.push({ name, path, detail, startUs: device.capture.nowUs() });
    });
    patcher.observe(type, 'popDebugGroup', ({ encoder }: Encoding) => {
      const { capture } = encoder.device;
      const group = encoder.debugGroups.pop();
      if (group !== undefined) capture.annotate(group.name, group.startUs, capture.nowUs());
    });
    patcher.observe(type, 'insertDebugMarker', ({ encoder }: Encoding, [name]: [string]) => {
      const { capture } = encoder.device;
      const nowUs = capture.nowUs();
      capture.span(SpanKind.instant, capture.text(name), nowUs, nowUs);
      capture.commit();
    });
  }
}
