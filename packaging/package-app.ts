// Packages the built app for this platform into release/. With --dir, leaves it unpacked.
import { build } from 'electron-builder';
import { packagingConfiguration } from './configuration.ts';

await build({ dir: process.argv.includes('--dir'), config: packagingConfiguration() });
