import { type ComponentType, type ReactElement, useEffect } from 'react';
import { create } from 'zustand';

export type LazyComponent<Props> = ComponentType<Props> & { preload: () => void };

/** Like `React.lazy`, but shown the moment that its code is here: Suspense would hold it back for 300 ms. */
export function lazyComponent<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): LazyComponent<Props> {
  const useLoaded = create<{ Component?: ComponentType<Props>; error?: unknown }>(() => ({}));
  const preload = (): void => {
    if (useLoaded.getState().Component) return;
    load().then(
      (Component) => useLoaded.setState({ Component }, true),
      (error: unknown) => useLoaded.setState({ error }),
    );
  };
  function Lazy(props: Props): ReactElement | null {
    const { Component, error } = useLoaded();
    useEffect(() => preload(), []);
    if (error) throw error;
    return Component ? <Component {...props} /> : null;
  }
  return Object.assign(Lazy, { preload });
}
