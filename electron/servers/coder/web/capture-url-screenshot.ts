import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import { parseWebUrl } from '@/platform/net/web-settings';
import { withImage } from '../../host/images';
import { defineTool, type ToolContext } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { fileWrite } from '../changes/file-write';
import { pathField } from '../common/fields';
import { timeoutField, urlField } from './fields';
import { findBrowser, NO_BROWSER } from './find-browser';

const sideField = z.number().int().min(200).max(3840);

async function savePath({ workspace }: ToolContext, given: string): Promise<string> {
  const { root } = await workspace();
  const path = relativePosix(root, confine(root, given));
  if (/\.png$/i.test(path)) return path;
  throw new DeckhandError('invalid_arguments', `${given} is not a PNG file's name.`, 'End save_path with .png.');
}

async function save(context: ToolContext, path: string, bytes: Buffer) {
  const { root } = await context.workspace();
  const { changeId } = await changeFiles(context, { tool: 'capture_url_screenshot' }, () => ({
    steps: [fileWrite(root, path, bytes)],
  }));
  return { image_path: path, file_size_bytes: bytes.length, change_id: changeId };
}

export const captureUrlScreenshot = defineTool({
  name: 'capture_url_screenshot',
  description: 'Take a screenshot of a web page and see it. A local dev server works once the user has allowed it.',
  keywords: `browser, render, localhost, viewport, mobile, responsive, visually, appearance, layout, ui,
    preview, frontend, visible, button, css, phone, tablet, desktop, render page, how site looks,
    how page looks, how app looks, image of website, image of page, image of localhost, check ui layout,
    on page, screenshot of, frontend looks, ui looks, how it looks`.split(/,\s+/),
  input: z.object({
    url: urlField,
    width: sideField.default(1280),
    height: sideField.default(800),
    full_page: z.boolean().default(false),
    save_path: pathField.optional().describe('Also save it, at full size, as this .png in the workspace'),
    timeout_seconds: timeoutField,
    debug: z.boolean().default(false).describe("Add the page's console messages and errors"),
  }),
  example: { url: 'http://localhost:3000' },
  effect: 'guarded',
  async intent({ url, save_path }, context) {
    const saving = save_path ? `\n# save_path: ${JSON.stringify(await savePath(context, save_path))}` : '';
    return { effect: 'guarded', detail: parseWebUrl(url).href + saving };
  },
  availability() {
    const browser = findBrowser();
    return { available: browser !== undefined, note: browser ? `Takes screenshots with ${browser}` : NO_BROWSER };
  },
  async run({ width, height, full_page, save_path, timeout_seconds, debug, ...given }, context) {
    const url = parseWebUrl(given.url);
    const [{ takeScreenshot }, { fitImage }] = await Promise.all([
      import('./screenshot'),
      import('../images/fit-image'),
    ]);
    const request = { url, width, height, fullPage: full_page, seconds: timeout_seconds };
    const { png, ...page } = await takeScreenshot(request, debug, context.signal);
    const { bytes, shown, ...image } = await fitImage({ bytes: png, name: 'The screenshot' }, context.signal);
    const saved = save_path && (await save(context, await savePath(context, save_path), png));
    return withImage({ url: url.href, ...page, ...image, shown, ...saved }, bytes, shown.media_type);
  },
});
