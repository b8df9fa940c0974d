import { expect, test } from 'vitest';
import {
  forgetKernelColours,
  kernelColour,
  kernelPalette,
  reserveKernelColours,
} from '../../renderer/theme/palette.ts';
import { traceOfRecording } from '../support/traces.ts';
import { writeSample } from './sample-recording.ts';

type Matrix = number[][];

// From linear RGB, by Machado, Oliveira and Fernandes (2009), at full severity.
// prettier-ignore
const visions: Record<string, Matrix> = {
  typical: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  tritanopia: [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
};
// Björn Ottosson's Oklab, in which a distance of about 0.02 is just noticeable.
// prettier-ignore
const toCones = [[0.412221, 0.536333, 0.051446], [0.211903, 0.6807, 0.107397], [0.088302, 0.281719, 0.629979]];
// prettier-ignore
const toOklab = [[0.210454, 0.793618, -0.004072], [1.977998, -2.428592, 0.450594], [0.025904, 0.782772, -0.808676]];

const times = (matrix: Matrix, vector: number[]) =>
  matrix.map((row) => row.reduce((sum, weight, at) => sum + weight * vector[at], 0));

function seenAs(colour: string, vision: Matrix) {
  const linear = [1, 3, 5].map(
    (at) => ((parseInt(colour.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4,
  );
  const seen = times(vision, linear).map((value) => Math.max(0, Math.min(1, value)));
  return times(toOklab, times(toCones, seen).map(Math.cbrt));
}

function leastDistance(colours: readonly string[], vision: Matrix) {
  const seen = colours.map((colour) => seenAs(colour, vision));
  return Math.min(
    ...seen.flatMap((a, index) =>
      seen.slice(0, index).map((b) => Math.hypot(...a.map((value, at) => value - b[at]))),
    ),
  );
}

test.each(Object.entries(visions))(
  'every two kernel colours differ, the first eight plainly: %s',
  (_, vision) => {
    expect(leastDistance(kernelPalette.slice(0, 8), vision)).toBeGreaterThan(0.1);
    expect(leastDistance(kernelPalette, vision)).toBeGreaterThan(0.05);
  },
);

test('the first sixteen kernels get different colours, and keep them', () => {
  forgetKernelColours();
  const names = Array.from({ length: 16 }, (_, index) => `kernel ${index}`);
  const colours = names.map(kernelColour);
  expect(new Set(colours).size).toBe(16);
  for (let other = 0; other < 400; other++) kernelColour(`other ${other}`);
  expect(names.map(kernelColour)).toEqual(colours);
});

test("a run's colours follow its queue, whatever was open before and whichever view asks first", () => {
  for (let other = 0; other < 400; other++) kernelColour(`other ${other}`);
  forgetKernelColours();
  reserveKernelColours(traceOfRecording(writeSample()), 0);
  expect(['relu', 'conv'].map(kernelColour)).toEqual([kernelPalette[1], kernelPalette[0]]);
});
