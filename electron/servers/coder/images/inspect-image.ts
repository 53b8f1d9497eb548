import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import { withImage } from '../../host/images';
import { defineTool } from '../../host/tool';
import { pathField } from '../common/fields';
import { requireFile } from '../common/file-errors';

const MAX_BYTES = 20 * 1024 * 1024;

const [offset, length] = [z.number().int().min(0), z.number().int().min(1)];

export const inspectImage = defineTool({
  name: 'inspect_image',
  description:
    'Look at an image in the workspace. Returns it, scaled to fit, with its dimensions. PNG, JPEG, GIF, WebP, BMP or TIFF.',
  keywords: `see, mockup, diagram, describe, zoom, vision, pixels, logo, icon, chart, resolution,
    view image, look at image, open image, what in image, saved screenshot, in image, read image,
    size of image, image size, screenshot file, this screenshot, screenshot saved`.split(/,\s+/),
  input: z.object({
    image_path: pathField,
    region: z
      .object({ x: offset, y: offset, width: length, height: length })
      .optional()
      .describe('Zoom in on these pixels of the original'),
    prompt: z
      .string()
      .trim()
      .max(10_000)
      .optional()
      .describe("If you cannot see images: a question for the user's chosen model"),
    output_mode: z.enum(['concise', 'detailed']).default('concise'),
  }),
  example: { image_path: 'docs/mockup.png' },
  effect: 'read',
  async run({ image_path, region, prompt, output_mode }, context) {
    const { root } = await context.workspace();
    const location = confine(root, image_path);
    const path = relativePosix(root, location);
    const { size } = requireFile(root, location);
    if (size > MAX_BYTES)
      throw new DeckhandError('file_too_large', `${path} is over ${MAX_BYTES / 2 ** 20} MiB.`, 'Scale it down first.');

    const { fitImage } = await import('./fit-image');
    const fitted = await fitImage({ bytes: await readFile(location), name: path, region }, context.signal);
    const { bytes, ...image } = fitted;
    const description =
      prompt && (await (await import('./describe')).describe(fitted, { path, prompt, output_mode }, context));
    return withImage({ path, size_bytes: size, ...image, ...description }, bytes, image.shown.media_type);
  },
});
