import { lazy, type ReactNode, Suspense } from 'react';
import type { MarkdownProps } from './rendered';
import './markdown.css';

const Rendered = lazy(() => import('./rendered'));

/** Shows the plain text for the moment in which the parser loads. */
export function Markdown(props: MarkdownProps): ReactNode {
  return (
    <div className="markdown">
      <Suspense fallback={<p className="unparsed">{props.text}</p>}>
        <Rendered {...props} />
      </Suspense>
    </div>
  );
}
