import { type ReactNode, useMemo } from 'react';
import { Output } from '../ui/output';
import { ShowMore } from '../ui/show-more';
import { diffLines } from './diff-lines';

const LINES_SHOWN = 400;
const SIGNS = { added: '+', removed: '-', same: ' ', break: ' ', note: ' ' };
const CLASSES = { added: 'good', removed: 'bad', same: '', break: 'aside', note: 'aside' };

/** The numbers are drawn by the style sheet, so that copied lines come without them. */
export function NumberedDiff({ path, text }: { path: string; text: string }): ReactNode {
  const lines = useMemo(() => diffLines(text), [text]);
  if (lines.length === 0) return <p className="file-note">No line of it changes.</p>;
  return (
    <ShowMore items={lines} noun="line" first={LINES_SHOWN}>
      {(shown) => (
        <Output label={`Diff of ${path}`} className="numbered-diff">
          {shown.map((line, index) => (
            <span key={index} className={CLASSES[line.kind]} data-old={line.oldNumber} data-new={line.newNumber}>
              <code data-sign={SIGNS[line.kind]}>{line.text}</code>
            </span>
          ))}
        </Output>
      )}
    </ShowMore>
  );
}
