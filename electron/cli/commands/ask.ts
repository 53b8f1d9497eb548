import type { Citation, QuestionUpdate } from '@shared/answers';
import type { RawChoice } from '@/models/language/choice';
import { openModel } from '@/models/language/open-model';
import { answerQuestion, type Question } from '@/servers/docs/questions/answer';
import { withQaCode } from '@/servers/docs/questions/availability';
import { print, printable, printJson } from '../terminal/output';

function printCitations(heading: string, citations: Citation[]): void {
  if (citations.length > 0) print(`\n${heading}`);
  for (const { number, sourceFile, startLine, endLine, sectionPath } of citations) {
    print(printable(`[${number}] ${sourceFile}:${startLine}-${endLine}  ${sectionPath}`));
  }
}

export async function ask(question: Omit<Question, 'model'>, flags: RawChoice, json = false): Promise<void> {
  const model = await openModel(question.root, { flags }).catch(withQaCode);
  let streamed = false;
  function onUpdate({ kind, data }: QuestionUpdate): void {
    if (kind !== 'token') return;
    streamed = true;
    process.stdout.write(printable(data.text));
  }
  // Only a person can tell a draft from the checked answer, so a pipe gets just the latter.
  const streams = process.stdout.isTTY && !json;
  const result = await answerQuestion({ ...question, model, ...(streams && { onUpdate }) }).finally(
    () => streamed && print(''),
  );
  if (json) return printJson({ ok: true, ...result });
  if (result.kind === 'clarification') {
    print(
      `${streamed ? '\n' : ''}The evidence is too thin. ${result.clarification.reason} ${result.clarification.question}`,
    );
    return printCitations('Closest matches:', result.citations);
  }
  const { answer, citations, unverified, truncated } = result.answer;
  if (!streamed) print(printable(answer));
  printCitations('Sources:', citations);
  if (unverified) print(printable(`\nNot found in the sources: ${unverified.join(', ')}`));
  if (truncated) print('\nThe answer was cut short at the limit for a reply.');
}
