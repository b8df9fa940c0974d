import { lazyComponent } from '../components/lazy-component.tsx';

// recharts is as large as the rest of the page, and the start screen needs none of it.
export const XyChart = lazyComponent(async () => (await import('./xy-chart.tsx')).XyChart);
export const RankChart = lazyComponent(async () => (await import('./rank-chart.tsx')).RankChart);
