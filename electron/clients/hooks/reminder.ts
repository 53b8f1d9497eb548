const OPENING = "The project's files changed since the last handoff.";

export function reminderFor(roots: string[]): string {
  const paths = roots.map((root) => JSON.stringify(root)).join(' and with ');
  return (
    `${OPENING} Call memory_save with project_path ${paths}, ` +
    'a summary of where the work stands and the next actions, then finish. If nothing is worth handing over, just finish.'
  );
}

export const isReminder = (prompt: string): boolean =>
  prompt.includes(`${OPENING} Call memory_save`) && prompt.length < 2000;
