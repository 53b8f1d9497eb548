import { join } from 'node:path';
import { projectRoot } from '../../build/aliases.js';

export const MODEL = join(projectRoot, '.cache/models/sentence-transformers/all-MiniLM-L6-v2');
export const QUERIES = [
  'how are errors reported to the user',
  'parse a string into an expression',
  'cache the result of a function',
  'read configuration from environment variables',
  'convert a matrix to a list',
  'deprecation warning',
  'sort_key',
];
