// Installs what `npm start` and `npm test` need and do not find. Plain JavaScript, because it runs first.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';

const forTests = process.argv.includes('--tests');

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string} command */
function run(command) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env }).status === 0;
}

function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Queuescope needs Node 20.19 or later; this is ${process.version}.`);
}

function installNodePackages() {
  const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync('package-lock.json').mtimeMs) return;
  if (!run('npm ci --include=dev --no-audit --no-fund --loglevel=error')) fail('npm ci failed.');
}

/** Chromium brings SwiftShader, the adapter for machines with no GPU. The tests also need a display. */
function installDebianPackages() {
  const isDebian =
    existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (!isDebian) return;
  const needed = ['chromium', 'libvulkan1', ...(forTests ? ['xvfb'] : [])];
  const missing = needed.filter((name) => {
    const { stdout } = spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], {
      encoding: 'utf8',
    });
    return stdout !== 'installed';
  });
  if (missing.length === 0) return;

  const install = `apt-get install -y --no-install-recommends ${missing.join(' ')}`;
  if (process.getuid?.() === 0 && run(`apt-get update -qq && ${install} -qq`)) return;
  const advice = `Some system packages are missing. Run: sudo apt-get update && sudo ${install}`;
  // With a real GPU, the app runs without them.
  if (forTests) fail(advice);
  else console.error(advice);
}

checkNode();
installNodePackages();
installDebianPackages();
