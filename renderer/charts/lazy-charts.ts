import { lazy } from 'react';

// recharts is most of the page's code, and the start screen needs none of it.
export const XyChart = lazy(async () => ({ default: (await import('./xy-chart.tsx')).XyChart }));
export const RankChart = lazy(async () => ({ default: (await import('./rank-chart.tsx')).RankChart }));
