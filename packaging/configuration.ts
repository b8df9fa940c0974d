import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Configuration } from 'electron-builder';

const node = realpathSync(process.execPath);

/** The app carries the Node that packages it, so each platform's package is made on that platform. */
function carriedNode(): NonNullable<Configuration['extraFiles']> {
  if ((process.config.variables as Record<string, unknown>).node_shared) {
    throw new Error('This Node needs system libraries. Package with a build from nodejs.org.');
  }
  const licence = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE']
    .map((path) => join(dirname(node), path))
    .find(existsSync);
  if (licence === undefined)
    throw new Error(`Node's LICENSE is not near ${node}. Package with a build from nodejs.org.`);
  const isMac = process.platform === 'darwin';
  return [
    // Beside Electron's executable, where Dawn also finds Electron's Vulkan loader.
    { from: node, to: join(isMac ? 'MacOS' : '', basename(node).replace('nodejs', 'node')) },
    { from: licence, to: join(isMac ? 'Resources' : '', 'LICENSE.node.txt') },
  ];
}

const dawnBuild = process.platform === 'darwin' ? 'darwin-universal' : `${process.platform}-${process.arch}`;

export function packagingConfiguration(): Configuration {
  return {
    appId: 'app.queuescope',
    directories: { output: 'release', buildResources: 'packaging' },
    files: [
      'dist',
      'examples',
      'LICENSE',
      '!dist/types',
      '!node_modules/{@types,undici-types,zod}{,/**}',
      `!node_modules/webgpu/dist/!(${dawnBuild}){,/**}`,
    ],
    asarUnpack: ['package.json', 'dist/node/**', 'dist/page/**', 'examples/**', 'node_modules/**'],
    extraFiles: carriedNode(),
    // Dawn is built for Node, which is where it runs.
    npmRebuild: false,
    publish: null,
    icon: 'packaging/icon.png',
    fileAssociations: [
      { ext: 'qscope', name: 'Queuescope recording', mimeType: 'application/x-queuescope', role: 'Viewer' },
    ],
    electronFuses: {
      runAsNode: false,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      enableEmbeddedAsarIntegrityValidation: true,
      onlyLoadAppFromAsar: true,
      grantFileProtocolExtraPrivileges: false,
      resetAdHocDarwinSignature: true,
    },
    linux: { target: ['AppImage', 'tar.gz'], category: 'Development' },
    mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
    // Windows associates files only for an installation that serves the whole machine.
    win: { target: 'nsis' },
    nsis: { perMachine: true, oneClick: false },
  };
}
