import { Component, type ReactNode } from 'react';
import { Button } from './Button';
import { ErrorNotice } from './Notice';

interface State {
  readonly error: Error | undefined;
}

/** Keeps a fault in one view from blanking the whole window. */
export class FaultBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: undefined };

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <>
        <ErrorNotice title="This view has failed" message={error.message} />
        <Button kind="quiet" text="Try again" onClick={() => this.setState({ error: undefined })} />
      </>
    );
  }
}
