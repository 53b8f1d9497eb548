import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { Button } from '../ui/button';
import type { Drawing } from './draw-diagram';

function onThemeChange(notify: () => void): () => void {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const chosen = new MutationObserver(notify);
  system.addEventListener('change', notify);
  chosen.observe(document.documentElement, { attributes: true });
  return () => {
    system.removeEventListener('change', notify);
    chosen.disconnect();
  };
}

/** A Mermaid diagram, shown as an image: nothing in an image can run, load a resource or style the page. */
export function Diagram({ source }: { source: string }): ReactNode {
  const figure = useRef<HTMLElement>(null);
  const theme = useSyncExternalStore(onThemeChange, () => getComputedStyle(document.body).color);
  const [drawing, setDrawing] = useState<Drawing | 'failed'>();
  const [view, setView] = useState<'fitted' | 'full' | 'source'>('fitted');

  useEffect(() => {
    const superseded = new AbortController();
    const colours = getComputedStyle(figure.current as HTMLElement);
    void import('./draw-diagram')
      .then(({ drawDiagram }) => drawDiagram(source, colours, superseded.signal))
      .catch(() => 'failed' as const)
      .then((result) => superseded.signal.aborted || setDrawing(result));
    return () => superseded.abort();
  }, [source, theme]);

  const toggle = (to: typeof view) => ({
    'aria-pressed': view === to,
    onClick: () => setView(view === to ? 'fitted' : to),
  });
  return (
    <figure className="diagram" ref={figure}>
      <figcaption className="row muted">
        <span className="grow">
          {drawing === 'failed' ? 'This diagram could not be drawn.' : drawing ? 'Diagram' : 'Drawing the diagram…'}
        </span>
        {typeof drawing === 'object' && (
          <>
            <Button {...toggle('full')}>Full size</Button>
            <Button {...toggle('source')}>Source</Button>
          </>
        )}
      </figcaption>
      {drawing === 'failed' || view === 'source' ? (
        <pre>{source}</pre>
      ) : (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
        <div className={view} tabIndex={view === 'full' ? 0 : undefined}>
          {drawing && <img {...drawing} alt="Diagram. Its source says the same in text." />}
        </div>
      )}
    </figure>
  );
}
