// Calls whose signatures differ, or only seem to.
import { createEngine, createOperators } from 'queuescope';

const engine = await createEngine();
const ops = createOperators(engine);
const values = [1, 2, 3, 4];
const image = ops.tensor(values, [1, 2, 2, 1]);
const matrix = ops.reshape(image, [2, 2]);

ops.pool(image, { kind: 'sum', stride: 1 });
ops.pool(image, { stride: 1, padding: 'valid', kind: 'sum', window: undefined });
ops.pool(image, { kind: 'average', stride: 1 });
ops.dropout(image, { seed: 1 });
ops.dropout(image, { seed: 2 });
ops.dropout(image, { seed: 2, training: false });
ops.dropout(matrix, { seed: 2 });
ops.matmul(matrix, matrix);
ops.matmul(matrix, ops.tensor(values, [2, 2], { type: 'bf16' }));
await engine.close();
