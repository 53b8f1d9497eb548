import { ConfigSyntaxError } from '../editors/editor';
import type { Part } from './part';

const MARK = '// Written by Deckhand';
const HEADING = `${MARK}, which replaces this file on a repair and deletes it on Disconnect.\n`;

/** A whole file of code that the client loads in place of hooks. */
export function pluginPart(clientId: string, path: string): Part<string> {
  function read(text: string): string | undefined {
    const plain = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    return plain.startsWith(MARK) ? plain.slice(plain.indexOf('\n') + 1) : undefined;
  }
  return {
    path,
    name: `plugin of ${clientId}`,
    key: 'hooks',
    read,
    write(text, source) {
      if (text.trim() && read(text) === undefined)
        throw new ConfigSyntaxError("it is not Deckhand's plugin, so rename it");
      return HEADING + source;
    },
    remove: () => '',
  };
}
