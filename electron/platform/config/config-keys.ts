import * as z from 'zod';
import { nearestName } from '@shared/nearest-name';

export interface UnknownKey {
  /** The keys above it, each followed by a dot. */
  parent: string;
  key: string;
  /** The key of ours that it is closest to, if any is close. */
  nearest: string | undefined;
}

/** The keys of `value`, at any depth, that `schema` does not name. */
export function unknownKeys(value: unknown, schema: z.core.$ZodType, parent = ''): UnknownKey[] {
  if ('unwrap' in schema && typeof schema.unwrap === 'function') return unknownKeys(value, schema.unwrap(), parent);
  if (!(schema instanceof z.ZodObject) || typeof value !== 'object' || Array.isArray(value)) return [];
  return Object.entries(value ?? {}).flatMap(([key, item]) =>
    Object.hasOwn(schema.shape, key)
      ? unknownKeys(item, schema.shape[key], `${parent}${key}.`)
      : { parent, key, nearest: nearestName(key, Object.keys(schema.shape)) },
  );
}
