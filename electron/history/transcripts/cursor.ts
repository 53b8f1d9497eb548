import { type Fields, fieldsOf, inTag, itemsOf, stringOf, textsOf } from './fields';
import { INTERRUPTED, type Turn } from './turn';

// Cursor was not run, and documents no format: this follows what several other readers of it agree on.

/** It keeps no results of tools, so how a command ended is known only from hooks. */
export function readCursor(entries: Fields[], turn: Turn): void {
  for (const { role, message, type, status, error } of entries) {
    const { content } = fieldsOf(message);
    const text = textsOf(content).join('\n');
    if (role === 'user') {
      // Context comes in tags of its own, beside the request or alone.
      const request = inTag(text, 'user_query') ?? (text.trimStart().startsWith('<') ? '' : text);
      if (request) turn.asked(request);
    }
    if (role === 'assistant') {
      // This stands for the model's reasoning.
      turn.answered(text.replaceAll('[REDACTED]', ''));
      for (const { input } of itemsOf(content).filter(({ name }) => name === 'TodoWrite')) {
        const { merge, todos } = fieldsOf(input);
        if (merge) for (const todo of itemsOf(todos)) turn.changedStep(todo.id, todo.content, todo.status);
        else turn.planned(todos, 'content');
      }
    }
    if (type === 'turn_ended' && (status === 'aborted' || status === 'error')) {
      turn.failed(status === 'aborted' || stringOf(error).startsWith('User aborted') ? INTERRUPTED : error);
    }
  }
}
