import { SpanKind } from '../../../trace/model/kinds.ts';
import { messageOf } from '../../../trace/model/user-error.ts';
import { reflectShader, type Stage } from '../../wgsl/reflect.ts';
import { attach, stateOf } from '../attached-state.ts';
import type { ObserveOptions, Patcher } from '../patcher.ts';
import type { Device } from '../state/device.ts';
import { Pipeline, type PipelineParts, type ShaderModule, shortHash } from '../state/pipeline.ts';
import { type Descriptor, partsOf } from '../state/pipeline-parts.ts';
import { RemoteCompiles } from './remote-compiles.ts';

/** The stage that says most about a pipeline comes first. */
const STAGES: Record<string, Stage[]> = { Compute: ['compute'], Render: ['fragment', 'vertex'] };

export function patchPipelines(patcher: Patcher): void {
  const remote = new RemoteCompiles(patcher);
  const asCompile: ObserveOptions<Device> = {
    isTimed: true,
    prepare: (_, device) => device.capture.host.compilesElsewhere && remote.begin(device),
  };

  /** Adds the span of a compile that returned its object at once, and gives its cost. */
  function compiledInCall(
    device: Device,
    native: unknown,
    name: string,
    [startUs, endUs]: number[],
    location: number,
  ): number {
    const { capture } = device;
    if (capture.host.compilesElsewhere) {
      remote.end(device, native as GPUDevice, name, location);
      return NaN;
    }
    capture.span(SpanKind.compile, capture.text(name), startUs, endUs, location);
    return endUs - startUs;
  }

  patcher.observe(
    'GPUDevice',
    'createShaderModule',
    (device: Device, [descriptor]: [GPUShaderModuleDescriptor], native: GPUShaderModule, startUs, self) => {
      const { capture, shaders } = device;
      const endUs = capture.nowUs();
      const code = String(descriptor.code);
      const key = shaders.keyFor(code, () => {
        const hash = shortHash(code);
        const text = capture.text(`${native.label || 'shader'} ${hash}`);
        return { text, made: 0, hash, code: capture.text(code), shader: reflectShader(code) };
      });
      const location = capture.location();
      attach(native, { key, uses: 0, location } satisfies ShaderModule);
      const name = `Shader ${native.label || key.hash}`;
      shaders.miss(key, {
        startUs,
        costUs: compiledInCall(device, self, name, [startUs, endUs], location),
        location,
      });
      capture.commit();
    },
    asCompile,
  );

  for (const [kind, stages] of Object.entries(STAGES)) {
    patcher.observe(
      'GPUDevice',
      `create${kind}Pipeline`,
      (device: Device, [descriptor]: [Descriptor], native: Pipeline['native'], startUs, self) => {
        const { capture, pipelines } = device;
        const endUs = capture.nowUs();
        const location = capture.location();
        const pipeline = new Pipeline(native, partsOf(device, descriptor, stages));
        attach(native, pipeline);
        const costUs = compiledInCall(device, self, `Compile ${pipeline.name}`, [startUs, endUs], location);
        pipelines.miss(pipeline.key, { startUs, costUs, location, program: pipeline.key.program });
        capture.publish();
      },
      asCompile,
    );

    patcher.replace<Promise<Pipeline['native']>>('GPUDevice', `create${kind}PipelineAsync`, (create) => {
      return function (this: unknown, ...args: [Descriptor]) {
        const device = stateOf<Device>(this);
        if (device === undefined) return create.apply(this, args);
        const startUs = device.capture.nowUs();
        return followAsyncCompile(device, create.apply(this, args), startUs, () =>
          partsOf(device, args[0], stages),
        );
      };
    });
    patcher.observeLabel(`GPU${kind}Pipeline`, (pipeline: Pipeline) => (pipeline.nameText = 0));
  }
}

function followAsyncCompile(
  device: Device,
  compiled: Promise<Pipeline['native']>,
  startUs: number,
  readParts: () => PipelineParts,
): Promise<Pipeline['native']> {
  const { capture, pipelines } = device;
  let parts: PipelineParts;
  try {
    // Now, because the program may change its descriptor.
    parts = readParts();
  } catch {
    // A browser refuses a malformed descriptor through the promise.
    return compiled;
  }
  const source = capture.host.locate();
  return compiled.then(
    (native) => {
      const pipeline = new Pipeline(native, parts);
      attach(native, pipeline);
      const endUs = capture.nowUs();
      const location = capture.writer.intern(source);
      capture.span(
        SpanKind.compile,
        capture.text(`Compile ${pipeline.name} (async)`),
        startUs,
        endUs,
        location,
      );
      // Compiles under way together share their time, so that the costs add up to what the program lost.
      const costUs = endUs - Math.max(startUs, device.lastAsyncCompileUs);
      device.lastAsyncCompileUs = endUs;
      pipelines.miss(parts.key, { startUs, costUs, location, program: parts.key.program });
      capture.publish();
      return native;
    },
    (error: unknown) => {
      capture.error(messageOf(error), source);
      throw error;
    },
  );
}
