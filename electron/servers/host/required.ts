import { DeckhandError } from '@shared/errors';

/** Gives an argument that only some of a tool's actions need. Each tool's documents name one of the two codes. */
function requiring(code: 'missing_argument' | 'missing_parameter') {
  return <Input extends { action: string }, Name extends keyof Input & string>(
    input: Input,
    name: Name,
  ): NonNullable<Input[Name]> => {
    const value = input[name];
    const isEmpty = value === false || String(value).trim() === '';
    if (value !== undefined && value !== null && !isEmpty) return value;
    throw new DeckhandError(
      code,
      `The action ${input.action} needs ${name}.`,
      `Call it again with ${name}${value === false ? ': true' : ''}.`,
    );
  };
}

export const required = requiring('missing_argument');
export const requiredParameter = requiring('missing_parameter');
