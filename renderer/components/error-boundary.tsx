import { Component, type ReactNode } from 'react';
import { messageOf } from '../../trace/model/user-error.ts';
import { useRuns } from '../state/index.ts';
import { EmptyState } from './empty-state.tsx';

/** Keeps a fault in one view from blanking the window. It tries again whenever the run changes. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state = { message: null };
  private unsubscribe = (): void => {};
  private readonly retry = (): void => {
    if (this.state.message !== null) this.setState({ message: null });
  };

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override componentDidMount(): void {
    this.unsubscribe = useRuns.subscribe(this.retry);
  }

  override componentWillUnmount(): void {
    this.unsubscribe();
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children;
    return (
      <EmptyState title="This view could not be drawn">
        {this.state.message}
        <button type="button" className="button" onClick={this.retry}>
          Try again
        </button>
      </EmptyState>
    );
  }
}
