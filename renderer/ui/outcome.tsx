import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { Button } from './button';

interface Outcome {
  message: string;
  warnings: string[];
  /** A button that takes the next step. */
  next: ReactNode;
}

const useOutcome = create<{ outcome?: Outcome | undefined }>(() => ({}));

/** Tells what came of a change, after its dialog has closed. */
export function reportOutcome(message: string, warnings: string[] = [], next?: ReactNode): void {
  useOutcome.setState({ outcome: { message, warnings, next } });
}

const dismissOutcome = (): void => useOutcome.setState({ outcome: undefined });

export function OutcomeBar(): ReactNode {
  const { outcome } = useOutcome();
  useEffect(() => dismissOutcome, []);
  return (
    <div aria-live="polite">
      {outcome && (
        <div className={`outcome row ${outcome.warnings.length > 0 ? 'busy' : 'good'}`}>
          <div className="grow">
            <strong>{outcome.message}</strong>
            {outcome.warnings.map((warning) => (
              <p key={warning}>{warning}</p>
            ))}
          </div>
          {outcome.next}
          <Button look="plain" aria-label="Dismiss" onClick={dismissOutcome}>
            <X />
          </Button>
        </div>
      )}
    </div>
  );
}
