import { DeckhandError, describeError } from '@shared/errors';
import { sessionModel } from '../../host/session-model';
import type { ToolContext } from '../../host/tool';
import type { FittedImage } from './image-worker.program';

// Not a token limit, which a model may spend on thinking before it writes a word.
const MANNERS = {
  concise: 'Answer in a few sentences.',
  detailed: 'Answer in full, and quote any text in the image exactly.',
};

interface Question {
  path: string;
  prompt: string;
  output_mode: keyof typeof MANNERS;
}

/** The chosen model's answer, or why there is none. The caller has the image to return either way. */
export async function describe(
  { bytes, shown }: FittedImage,
  { path, prompt, output_mode }: Question,
  context: ToolContext,
) {
  try {
    const model = await sessionModel((await context.workspace()).root, context.session);
    await context.authorize({ effect: 'guarded', detail: `Send ${path} to ${model.label}, asking: ${prompt}` });
    const { text, truncated } = await model.ask({
      system: `You describe an image for a programmer who cannot see it. Say only what it shows. ${MANNERS[output_mode]}`,
      messages: [
        {
          role: 'user',
          content: [
            { type: 'image', image: bytes, mediaType: shown.media_type },
            { type: 'text', text: prompt },
          ],
        },
      ],
      signal: context.signal,
    });
    if (!text.trim())
      throw new DeckhandError(
        'backend_error',
        `${model.label} gave no answer.`,
        'Try again, or choose a model that sees.',
      );
    return { status: 'completed', backend: model.provider, model: model.model, output_mode, result: text, truncated };
  } catch (error) {
    context.signal.throwIfAborted();
    return { status: 'unavailable', reason: describeError(error) };
  }
}
