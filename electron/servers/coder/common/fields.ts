import * as z from 'zod';

export const pathField = z.string().min(1).max(4096);

export const summaryField = z.string().max(2000).optional().describe('What the change is for, shown to the user');

export const encodingField = z
  .string()
  .max(40)
  .optional()
  .describe('For a file that is neither UTF-8 nor marked by a BOM, such as windows-1252 or shift_jis');

export const includeDiffField = z.boolean().default(false).describe('Also return the diff');

export const offsetField = z.int().min(0).default(0).describe('The next_offset of the previous answer');
