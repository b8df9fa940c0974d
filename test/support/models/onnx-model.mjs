// A small residual conv net, written straight into ONNX's protobuf encoding. The numbers are onnx.proto's fields.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);
const integer = (field, value) => [...varint(field << 3), ...varint(value)];
const bytes = (field, content) => [...varint((field << 3) | 2), ...varint(content.length), ...content];
const text = (field, value) => bytes(field, new TextEncoder().encode(value));
const message = (field, ...parts) => bytes(field, parts.flat());

const FLOAT = 1;
const INTEGER_LIST = 7;
const wave = (shape, pace) =>
  Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => Math.sin(index * pace) / 4);

function node(type, inputs, output, lists = {}) {
  const attributes = Object.entries(lists).map(([name, values]) =>
    message(5, text(1, name), ...values.map((value) => integer(8, value)), integer(20, INTEGER_LIST)),
  );
  return message(
    1,
    ...inputs.map((name) => text(1, name)),
    text(2, output),
    text(3, output),
    text(4, type),
    ...attributes,
  );
}

function weights(name, shape, pace) {
  const data = new Uint8Array(wave(shape, pace).buffer);
  return message(
    5,
    ...shape.map((size) => integer(1, size)),
    integer(2, FLOAT),
    text(8, name),
    bytes(9, data),
  );
}

function port(field, name, shape) {
  const sizes = message(2, ...shape.map((size) => message(1, integer(1, size))));
  return message(field, text(1, name), message(2, message(1, integer(1, FLOAT), sizes)));
}

function onnxModel(imageShape) {
  const same = { pads: [1, 1, 1, 1], strides: [1, 1], dilations: [1, 1], kernel_shape: [3, 3] };
  const blocks = [1.3, 1.7, 1.9, 2.3, 2.5, 2.7].flatMap((pace, index) => [
    weights(`filter${index}`, [8, 8, 3, 3], pace),
    node('Conv', [`x${index}`, `filter${index}`], `conv${index}`, same),
    node('Erf', [`conv${index}`], `erf${index}`),
    node('Add', [`x${index}`, `erf${index}`], `x${index + 1}`),
  ]);
  const graph = message(
    7,
    text(2, 'net'),
    port(11, 'image', imageShape),
    port(12, 'scores', [1, 10]),
    weights('stem', [8, 3, 3, 3], 1.1),
    weights('dense', [8, 10], 2.9),
    node('Conv', ['image', 'stem'], 'features', same),
    node('MaxPool', ['features'], 'x0', { kernel_shape: [2, 2], strides: [2, 2] }),
    ...blocks,
    node('GlobalAveragePool', ['x6'], 'pooled'),
    node('Flatten', ['pooled'], 'flat'),
    node('MatMul', ['flat', 'dense'], 'logits'),
    node('Softmax', ['logits'], 'scores'),
  );
  return Uint8Array.from([...integer(1, 8), ...graph, ...message(8, integer(2, 17))]);
}

/** `ort` is either WebGPU build of onnxruntime-web. `step()` classifies one image. */
export async function loadOnnxModel(ort, imageSide, sessionOptions) {
  const imageShape = [1, 3, imageSide, imageSide];
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(onnxModel(imageShape), {
    executionProviders: ['webgpu'],
    ...sessionOptions,
  });
  const image = new ort.Tensor('float32', wave(imageShape, 0.37), imageShape);
  return { step: async () => [...(await session.run({ image })).scores.data] };
}
