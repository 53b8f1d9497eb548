import { DeckhandError } from '@shared/errors';
import type { ClientDescription } from './common/client-description';
import { antigravity } from './descriptions/antigravity';
import { claudeCode } from './descriptions/claude-code';
import { claudeDesktop } from './descriptions/claude-desktop';
import { cline } from './descriptions/cline';
import { codex } from './descriptions/codex';
import { continueClient } from './descriptions/continue';
import { copilotCli } from './descriptions/copilot-cli';
import { cursor } from './descriptions/cursor';
import { geminiCli } from './descriptions/gemini-cli';
import { goose } from './descriptions/goose';
import { junie } from './descriptions/junie';
import { kiro } from './descriptions/kiro';
import { opencode } from './descriptions/opencode';
import { vscode } from './descriptions/vscode';
import { windsurf } from './descriptions/windsurf';
import { zed } from './descriptions/zed';

export const CLIENTS: ClientDescription[] = [
  claudeCode,
  claudeDesktop,
  codex,
  geminiCli,
  copilotCli,
  vscode,
  cursor,
  junie,
  cline,
  kiro,
  opencode,
  windsurf,
  antigravity,
  zed,
  continueClient,
  goose,
];

export function clientById(id: string): ClientDescription {
  const client = CLIENTS.find((known) => known.id === id);
  if (client) return client;
  const ids = CLIENTS.map((known) => known.id).join(', ');
  throw new DeckhandError('CLIENT_UNKNOWN', `There is no client named ${id}.`, `Use one of: ${ids}.`);
}
