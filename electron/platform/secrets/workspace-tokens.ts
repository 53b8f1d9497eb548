import { describeError, type ErrorInfo } from '@shared/errors';
import { changeWorkspace, requireWorkspace } from '../config/workspaces';
import { rootId } from '../project-files/project-roots';
import { type Keychain, osKeychain } from './keychain';
import { generateToken } from './tokens';

export interface WorkspaceToken {
  value: string;
  /** Set when the keychain could not keep it, so that it lasts for this run only. */
  keychainError?: ErrorInfo;
}

const accountOf = (root: string): string => `http-token:${rootId(root)}`;

const forThisRun = (error: unknown): WorkspaceToken => ({
  value: generateToken(),
  keychainError: describeError(error),
});

/** Differs after each change of a workspace's token. Undefined while the settings are damaged. */
function revisionOf(root: string): string | undefined {
  try {
    const { tokenChangedAt, tokenRevokedAt } = requireWorkspace(root);
    return JSON.stringify([tokenChangedAt, tokenRevokedAt]);
  } catch (error) {
    return describeError(error).code === 'WORKSPACE_UNKNOWN' ? 'removed' : undefined;
  }
}

/**
 * Each workspace's HTTP token, generated on first use and kept in the OS keychain. The keychain's entry counts only
 * while the settings vouch for it, so a token can be revoked when the keychain cannot be reached.
 */
export class WorkspaceTokens {
  private readonly known = new Map<string, { token: Promise<WorkspaceToken>; revision: string | undefined }>();

  constructor(private readonly keychain: Keychain = osKeychain) {}

  /** Reads the keychain again only after some process has changed the token. */
  async get(root: string): Promise<WorkspaceToken> {
    await this.latest(root);
    // It may have changed while the keychain answered, and of two first tokens only one was kept.
    return this.latest(root);
  }

  /** Whether the token that `get` last gave must stop working. Damaged settings leave the servers as they are. */
  isOutdated(root: string): boolean {
    const known = this.known.get(root);
    return known !== undefined && known.revision !== (revisionOf(root) ?? known.revision);
  }

  /** Once it returns, the old token is dead for good. */
  async rotate(root: string): Promise<void> {
    await this.known.get(root)?.token;
    try {
      await this.create(root);
    } catch (error) {
      await changeWorkspace(root, { tokenChangedAt: undefined, tokenRevokedAt: new Date().toISOString() });
      this.known.set(root, { token: Promise.resolve(forThisRun(error)), revision: revisionOf(root) });
    }
  }

  /** Tidies up after a workspace was removed. What stays in an unreachable keychain is never used again. */
  async forget(root: string): Promise<void> {
    this.known.delete(root);
    await this.keychain.delete(accountOf(root)).catch(() => {});
  }

  private latest(root: string): Promise<WorkspaceToken> {
    const known = this.known.get(root);
    if (known && !this.isOutdated(root)) return known.token;
    const revision = revisionOf(root);
    const token = this.load(root).then((value) => ({ value }), forThisRun);
    this.known.set(root, { token, revision });
    return token;
  }

  private async load(root: string): Promise<string> {
    const stored = requireWorkspace(root).tokenChangedAt && (await this.keychain.get(accountOf(root)));
    return stored || this.create(root);
  }

  private async create(root: string): Promise<string> {
    const value = generateToken();
    await this.keychain.set(accountOf(root), value);
    await changeWorkspace(root, { tokenChangedAt: new Date().toISOString(), tokenRevokedAt: undefined });
    return value;
  }
}
