import type { ServeOptions } from '@/servers/host/session';

export interface ServeFlags extends ServeOptions {
  servers?: string;
  transport?: 'stdio' | 'http';
  host?: string;
  port?: number;
  allowOrigin?: string[];
}
