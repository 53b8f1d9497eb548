import * as z from 'zod';

export interface Channel<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  /** Carries the type only. */
  result?: Result;
}

/** `channel<Result>()(input)`: two calls, because TypeScript cannot infer only some type arguments. */
export function channel<Result = void>(): <Input extends z.ZodType>(input: Input) => Channel<Input, Result> {
  return (input) => ({ input });
}

type ResultOf<C extends Channel> = C extends Channel<z.ZodType, infer Result> ? Result : never;

/** One function for each channel of a table. */
export type Handlers<Table extends Record<string, Channel>> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
  ) => ResultOf<Table[Name]> | Promise<ResultOf<Table[Name]>>;
};

export type Results<Table extends Record<string, Channel>> = { [Name in keyof Table]: ResultOf<Table[Name]> };

export const noInput = z.strictObject({});
export const rootInput = z.strictObject({ root: z.string().min(1).max(4096) });

/** The input that a paged list adds to its channel's own. */
export const pageInput = z.strictObject({ offset: z.int().min(0), limit: z.int().min(1).max(500) });

export interface RowPage<Row> {
  /** How many rows match, on all pages. */
  total: number;
  rows: Row[];
}
