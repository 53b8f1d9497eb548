import type { ReactNode } from 'react';
import type { Citation, QuestionResult } from '@shared/answers';
import { request } from '../data/bridge';
import { navigate } from '../data/navigation';
import { useAction } from '../data/use-action';
import { describePlace, type FileLinks, type FilePlace } from '../markdown/file-places';
import { Markdown } from '../markdown/markdown';
import { Button } from '../ui/button';
import { ErrorNotice, Warning } from '../ui/notice';
import { ask, type Exchange, isRunning } from './questions';
import { useSourceDialog } from './source-dialog';

const STATES = { searching: 'Searching the project…', answering: 'Answering…', stopped: 'Stopped.', ended: '' };

const placeOf = ({ sourceFile, startLine, endLine }: Citation): FilePlace => ({
  path: sourceFile,
  line: startLine,
  endLine,
});

function Sources({ label, citations, files }: { label: string; citations: Citation[]; files: FileLinks }): ReactNode {
  if (citations.length === 0) return null;
  return (
    <div className="answer-sources small">
      <h3 className="muted">{label}</h3>
      <ol>
        {citations.map((citation) => (
          <li key={citation.number} value={citation.number}>
            <button type="button" className="citation mono" onClick={() => files.open(placeOf(citation))}>
              {describePlace(placeOf(citation))}
            </button>{' '}
            <span className="muted">{citation.sectionPath}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function Result({ result, files }: { result: QuestionResult; files: FileLinks }): ReactNode {
  if (result.kind === 'clarification') {
    return (
      <>
        <p className="notice quiet">
          <strong>The evidence is too thin.</strong> {result.clarification.reason} {result.clarification.question}
        </p>
        <Sources label="Closest matches" citations={result.citations} files={files} />
      </>
    );
  }
  const { answer, citations, unverified, truncated } = result.answer;
  const numbered = new Map(citations.map((citation) => [citation.number, placeOf(citation)]));
  return (
    <>
      <Markdown text={answer} files={{ ...files, numbered }} />
      {truncated && <Warning>The answer was cut off at the model&apos;s limit.</Warning>}
      {unverified && <Warning>Not found in the sources: {unverified.join(', ')}.</Warning>}
      <Sources label="Sources" citations={citations} files={files} />
    </>
  );
}

export function Answer({ exchange }: { exchange: Exchange }): ReactNode {
  const { root, sessionId, query, state, draft, result, error } = exchange;
  const source = useSourceDialog(root);
  const stopping = useAction();
  return (
    <article className="answer stack">
      <header className="row">
        <h2 className="grow">{query}</h2>
        <output className="muted small">{result?.model ? `Answered by ${result.model}` : STATES[state]}</output>
        {isRunning(exchange) && (
          <Button onClick={() => stopping.run(() => request('questions.cancel', { root, sessionId }))}>Stop</Button>
        )}
      </header>
      {result?.note && <Warning>{result.note}</Warning>}
      {result && source.links ? <Result result={result} files={source.links} /> : draft && <Markdown text={draft} />}
      <ErrorNotice error={error ?? (isRunning(exchange) ? stopping.error : undefined)}>
        {/^(PROVIDER_|SEARCH_QA_)/.test(error?.code ?? '') && (
          <Button onClick={() => navigate({ screen: 'settings' })}>Open Settings</Button>
        )}
        <Button onClick={() => ask(root, query)}>Ask again</Button>
      </ErrorNotice>
      {source.dialog}
    </article>
  );
}
