/** The label of the engine's devices. They record themselves, so capture leaves them alone. */
export const ENGINE_DEVICE_LABEL = 'queuescope-engine';
