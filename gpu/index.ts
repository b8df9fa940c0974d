/// <reference types="node" preserve="true" />
export { UserError } from '../trace/model/user-error.ts';
export type { Cache } from './caches/cache.ts';
export type { CacheOptions } from './caches/cache-description.ts';
export type { Lease } from './caches/cache-store.ts';
export { type CacheKey, type Signature, signatureKey } from './caches/signature.ts';
export type { TakeAndReturnCache } from './caches/take-and-return-cache.ts';
export { createEngine } from './engine/create-engine.ts';
export type { Engine } from './engine/engine.ts';
export type * from './engine/handles.ts';
export type { EngineOptions, Order } from './engine/options.ts';
export { joinEngine } from './threads/join-engine.ts';
export * from './operators/index.ts';
