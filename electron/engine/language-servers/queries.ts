import { checkFiles } from './diagnostics';
import { definitionsOf, locate, placeOfAnchor } from './locate';
import { checkEdit, type Edited } from './new-errors';
import { ServerPool } from './pool';
import { withRelatedApart } from './related';
import { proposeRename } from './rename';
import type { Anchor, Asked, OnChange } from './requests';
import { filesHolding, usesOf } from './uses';

/** What the language servers of the checkout at `root` can be asked. */
export function serverQueries(root: string, onChange: OnChange) {
  const pool = new ServerPool(root, onChange);
  return {
    uses: (asked: Asked, anchor: Anchor) =>
      pool.run(asked, async (server, signal) =>
        withRelatedApart(server, anchor, (await usesOf(server, anchor, signal)).uses, signal),
      ),

    definitions: (asked: Asked, anchor: Anchor) =>
      pool.run(asked, async (server, signal) =>
        definitionsOf(server, await placeOfAnchor(server, anchor, signal), signal),
      ),

    /** Null from a server that does not offer them. */
    implementations: (asked: Asked, anchor: Anchor) =>
      pool.run(asked, async (server, signal) => {
        const { capabilities, registered } = server.process;
        if (!capabilities.implementationProvider && !registered.has('textDocument/implementation')) return null;
        const { paths } = await filesHolding(root, [anchor.name], Object.keys(server.launch.documentIds));
        await server.openAll(paths, signal);
        return locate(server, 'implementation', await placeOfAnchor(server, anchor, signal), signal);
      }),

    rename: (asked: Asked, anchor: Anchor, newName: string) =>
      pool.run(asked, (server, signal) => proposeRename(server, anchor, newName, signal)),

    problems: (asked: Asked, paths: string[]) => pool.run(asked, (server, signal) => checkFiles(server, paths, signal)),

    newErrors: (asked: Asked, edited: Edited) =>
      pool.runIfWarm(asked, (server, signal) => checkEdit(server, edited, signal)),
  };
}

export type ServerQueries = ReturnType<typeof serverQueries>;
