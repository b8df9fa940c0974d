import { Component, type ReactNode } from 'react';
import { messageOf } from '../../trace/model/user-error.ts';
import { EmptyState } from './empty-state.tsx';

/** Keeps a fault in one view from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state = { message: null };

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children;
    return (
      <EmptyState title="This view could not be drawn">
        {this.state.message}
        <button type="button" className="button" onClick={() => this.setState({ message: null })}>
          Try again
        </button>
      </EmptyState>
    );
  }
}
