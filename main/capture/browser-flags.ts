import { existsSync } from 'node:fs';
import type { AdapterChoice } from '../../trace/recording/run-environment.ts';
import { GPU_DEVICE_FILES } from '../../trace/rules/gpu-device-files.ts';

export interface BrowserOptions {
  headless: boolean;
  adapter: AdapterChoice;
}

const QUIET_FLAGS = [
  '--no-startup-window',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-extensions',
  '--disable-sync',
  '--password-store=basic',
  '--use-mock-keychain',
  // A window behind the profiler's own must not run slower.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  // A page ends its own run with window.close().
  '--blink-settings=allowScriptsToCloseWindows=true',
];

const isLinux = process.platform === 'linux';

/** The flags that decide what WebGPU a page gets. */
export function webGpuFlags(adapter: AdapterChoice): string[] {
  // WebGPU on Linux and timestamps inside passes; then unrounded timestamps and the name of the backend.
  const flags = ['--enable-unsafe-webgpu', '--enable-webgpu-developer-features'];
  if (isLinux) flags.push('--enable-features=Vulkan');
  if (adapter === 'software' || (isLinux && !GPU_DEVICE_FILES.some((path) => existsSync(path)))) {
    // Unless the compositor runs on it too, drawing to a canvas loses the device.
    return [
      ...flags,
      '--use-webgpu-adapter=swiftshader',
      '--use-vulkan=swiftshader',
      '--use-angle=swiftshader',
    ];
  }
  // Without these, a headless browser ignores a real GPU.
  flags.push('--enable-gpu', ...(isLinux ? ['--use-angle=vulkan'] : []));
  return adapter === 'auto' ? flags : [...flags, `--use-webgpu-power-preference=force-${adapter}`];
}

export function isHeadless({ headless }: BrowserOptions): boolean {
  return headless || (isLinux && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY);
}

export function browserFlags(options: BrowserOptions): string[] {
  return [
    ...QUIET_FLAGS,
    ...webGpuFlags(options.adapter),
    ...(isHeadless(options) ? ['--headless'] : []),
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}
