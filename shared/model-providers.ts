export const PROVIDER_IDS = [
  'anthropic',
  'openai',
  'gemini',
  'azure-openai',
  'groq',
  'together',
  'deepseek',
  'ollama',
  'custom',
  'continue',
  'sampling',
  'none',
] as const;

export type ProviderId = (typeof PROVIDER_IDS)[number];

export interface Provider {
  label: string;
  /** `given` has no default, so the user must give one. Absent where the provider has no address of its own. */
  baseUrl?: string;
  defaultModel?: string;
  keyVariables?: string[];
  keyOptional?: boolean;
  /** A context size that the provider's usual models all have. */
  contextTokens: number;
}

const LARGE = 64_000;

export const PROVIDERS: Record<ProviderId, Provider> = {
  anthropic: {
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    defaultModel: 'claude-opus-5-5',
    keyVariables: ['ANTHROPIC_API_KEY'],
    contextTokens: LARGE,
  },
  openai: {
    label: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    // Later Sol models cannot switch thinking off, and so take no tools in the Chat Completions API.
    defaultModel: 'gpt-6-sol',
    keyVariables: ['OPENAI_API_KEY'],
    contextTokens: LARGE,
  },
  gemini: {
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    defaultModel: 'gemini-3.8-flash',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    contextTokens: LARGE,
  },
  'azure-openai': {
    label: 'Azure OpenAI',
    baseUrl: 'given',
    // The name of the user's own deployment, which stays when Azure upgrades the model behind it.
    defaultModel: 'gpt-4o',
    keyVariables: ['AZURE_OPENAI_API_KEY'],
    contextTokens: LARGE,
  },
  groq: {
    label: 'Groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    defaultModel: 'openai/gpt-oss-120b',
    keyVariables: ['GROQ_API_KEY'],
    contextTokens: LARGE,
  },
  together: {
    label: 'Together',
    baseUrl: 'https://api.together.xyz/v1',
    defaultModel: 'openai/gpt-oss-120b',
    keyVariables: ['TOGETHER_API_KEY'],
    contextTokens: LARGE,
  },
  deepseek: {
    label: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    defaultModel: 'deepseek-flash',
    keyVariables: ['DEEPSEEK_API_KEY'],
    contextTokens: LARGE,
  },
  // Ollama silently drops whatever exceeds its context, which is this small unless the user raised it.
  ollama: { label: 'Ollama', baseUrl: 'http://localhost:11434/v1', contextTokens: 4096 },
  custom: {
    label: 'OpenAI-compatible server',
    baseUrl: 'given',
    keyVariables: ['LLM_API_KEY'],
    keyOptional: true,
    contextTokens: 8192,
  },
  continue: { label: 'Model from Continue', contextTokens: 8192 },
  sampling: { label: "MCP client's model", contextTokens: 32_000 },
  none: { label: 'No model', contextTokens: 0 },
};
