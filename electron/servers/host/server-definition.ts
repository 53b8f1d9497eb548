import type { Prompt } from './prompts';
import type { ResourceSource } from './resources';
import type { ServerTraits } from './session';
import type { Tool, ToolCatalog, ToolSource } from './tool';

/** One server's share of an endpoint. */
export interface ServerPart extends ToolSource {
  instructions?: string;
  resources?(): Promise<ResourceSource>;
  prompts?(): Promise<Prompt[]>;
}

export interface ServerDefinition extends ServerTraits {
  parts: ServerPart[];
  /** Whether HTTP on loopback may run without a bearer token. */
  tokenOptional?: boolean;
}

export async function publishedTools({ parts }: ToolCatalog): Promise<Tool[]> {
  return (await Promise.all(parts.map((part) => part.tools()))).flat();
}

export async function routedTools({ parts }: ToolCatalog, wanted?: string): Promise<Tool[]> {
  return (await Promise.all(parts.map(async (part) => (await part.routedTools?.(wanted)) ?? []))).flat();
}

export async function promptsOf({ parts }: ServerDefinition): Promise<Prompt[]> {
  return (await Promise.all(parts.map(async (part) => (await part.prompts?.()) ?? []))).flat();
}
