import { REMINDER_OPENING } from '@/history/transcripts/turn';

export function reminderFor(roots: string[]): string {
  const paths = roots.map((root) => JSON.stringify(root)).join(' and with ');
  return (
    `${REMINDER_OPENING} with project_path ${paths}, ` +
    'a summary of where the work stands and the next actions, then finish. If nothing is worth handing over, just finish.'
  );
}
