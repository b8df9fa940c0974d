import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, Channels, SessionEvent } from '../main/protocol/types.ts';

const channels: Channels = { request: 'queuescope:request', event: 'queuescope:event' };

const bridge: Bridge = {
  request: (method, params) => ipcRenderer.invoke(channels.request, method, params),
  subscribe(listener) {
    // The first argument would hand the page ipcRenderer itself.
    const forward = (_: unknown, event: SessionEvent): void => listener(event);
    ipcRenderer.on(channels.event, forward);
    return () => void ipcRenderer.removeListener(channels.event, forward);
  },
};

contextBridge.exposeInMainWorld('queuescope', bridge);
