import { runHook } from './run-hook';

// It is loaded by `deckhand hook` and `handoff hook`, and has their arguments.
void runHook(...process.argv.slice(3));
