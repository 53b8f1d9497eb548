import { dirname, join, relative, resolve, sep } from 'node:path';
import { alias, projectRoot } from './aliases.js';

/** Imports point down this list. */
const LAYERS = ['main', 'cli', 'panel', 'clients', 'servers', 'engine', 'history', 'code-index', 'models', 'platform'];
const SERVERS = /^electron\/servers\/(docs|coder|memory|host)\//;
/**
 * SQLite and all that may lead to it. Nothing else may import these, so Electron's main process, which is not among them,
 * cannot reach SQLite by any chain of imports. In the panel, a name that ends in `.child` marks code that only children load.
 */
const MAY_USE_SQLITE = [
  /^better-sqlite3/,
  /^electron\/(cli|clients\/hooks|servers|engine|history|code-index|models|platform\/storage)(\/|$)/,
  /^electron\/panel\/.*\.(child|program)(\.ts)?$/,
];

/** They only read what clients say, which the clients' descriptions do too. */
const SESSION_READERS = /^electron\/history\/transcripts\/(fields|turn|gemini-cli)(\.ts)?$/;

/** @param {string} path */
const mayUseSqlite = (path) => !SESSION_READERS.test(path) && MAY_USE_SQLITE.some((pattern) => pattern.test(path));

/** @param {string} path */
const layerOf = (path) => LAYERS.indexOf(/^electron\/([^/]+)/.exec(path)?.[1] ?? '');

/**
 * Why `from` may not import `to`, if it may not.
 * @param {string} from A path from the project root.
 * @param {string} to The same, or the name of a package.
 */
function violation(from, to) {
  const isNodeCode = to.startsWith('electron/');
  if (to === 'electron' && !/^electron\/(main|preload)\//.test(from)) return 'only main/ and preload/ import Electron';
  if (/^(shared|renderer|electron\/preload)\//.test(from) && (isNodeCode || to.startsWith('node:'))) {
    return 'this folder runs without Node, so it imports only shared/';
  }
  if (to.startsWith('renderer/') && !from.startsWith('renderer/')) return 'nothing imports renderer/';
  if (isNodeCode && layerOf(to) < layerOf(from)) return `imports point down this list: ${LAYERS.join(', ')}`;
  const [server, other] = [SERVERS.exec(from)?.[1], SERVERS.exec(to)?.[1]];
  if (server && to === 'electron/servers/catalog') return 'only the layers above put servers together';
  if (server && other && other !== 'host' && other !== server) return 'servers do not import each other';
  if (server && server !== 'host' && to.startsWith('@modelcontextprotocol/')) return 'only host/ uses the MCP SDK';
  if (mayUseSqlite(to) && !mayUseSqlite(from)) return 'Electron may load this file, so it must not lead to SQLite';
  return undefined;
}

/** @param {string} path */
const fromRoot = (path) => relative(projectRoot, path).split(sep).join('/');

/**
 * @param {string} file
 * @param {string} specifier
 */
function target(file, specifier) {
  if (specifier.startsWith('.')) return fromRoot(resolve(dirname(file), specifier));
  const [prefix = '', folder] = Object.entries(alias).find(([name]) => specifier.startsWith(`${name}/`)) ?? [];
  return folder ? fromRoot(join(folder, specifier.slice(prefix.length))) : specifier;
}

/** @param {{ filename: string, report(problem: { node: unknown, message: string }): void }} context */
function create(context) {
  /** @param {{ source?: { value?: unknown } | null }} node */
  function check(node) {
    const specifier = node.source?.value;
    if (typeof specifier !== 'string') return;
    const reason = violation(fromRoot(context.filename), target(context.filename, specifier));
    if (reason) context.report({ node, message: `Cannot import ${specifier}: ${reason}.` });
  }
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    ExportAllDeclaration: check,
    ExportNamedDeclaration: check,
  };
}

export default { meta: { name: 'deckhand' }, rules: { layers: { create } } };
