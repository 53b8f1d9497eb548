import { randomBytes } from 'node:crypto';
import { PhotonImage } from '@cf-wasm/photon/node';
import { expect, test } from 'vitest';
import { redraw, uprightSize } from '@/servers/coder/images/pixels';
import { modelServer } from '../../support/model-server';
import { coder } from './commands/coder';
import { withPicture } from './web/site';

const [RED, BLUE] = [
  [255, 0, 0],
  [0, 0, 255],
];

/** Red on the left and blue on the right. */
function halves(width: number, height: number) {
  const row = Buffer.from(Array.from({ length: width }, (_, x) => [...(x < width / 2 ? RED : BLUE), 255]).flat());
  return new PhotonImage(Buffer.alloc(row.length * height, row), width, height);
}
const png = (image: PhotonImage) => Buffer.from(image.get_bytes());

test('an image is returned as it is, scaled down or cropped, even at the read level', async () => {
  const small = png(halves(40, 20));
  const noise = png(new PhotonImage(randomBytes(900 * 900 * 4), 900, 900));
  const bmp = Buffer.from(
    `424d3a0000000000000036000000280000000100000001000000010018${'00'.repeat(25)}0000ff00`,
    'hex',
  );
  const files = { 'named.jpg': small, 'wide.png': png(halves(3136, 100)), 'noise.png': noise, 'dot.bmp': bmp };
  const agent = await coder(files, { access: 'read' });
  const look = (image_path: string, rest = {}) => withPicture(agent, 'inspect_image', { image_path, ...rest });

  expect(await look('named.jpg')).toMatchObject({
    bytes: small,
    mimeType: 'image/png',
    answer: { width: 40, height: 20 },
  });
  const wide = await look('wide.png');
  expect(wide.answer).toMatchObject({ width: 3136, height: 100, shown: { width: 1568, height: 50 } });
  expect([wide.size, wide.at(783, 49), wide.at(784, 0)]).toEqual([[1568, 50], RED, BLUE]);
  const part = await look('wide.png', { region: { x: 3000, y: 90, width: 500, height: 500 } });
  expect([part.size, part.at(0, 0)]).toEqual([[136, 10], BLUE]);
  const packed = await look('noise.png');
  expect([packed.mimeType, packed.bytes.length <= 700_000]).toEqual(['image/jpeg', true]);
  const dot = await look('dot.bmp');
  expect([dot.answer.media_type, dot.mimeType, dot.at(0, 0)]).toEqual(['image/bmp', 'image/png', RED]);
});

test('a photo taken on its side is shown upright', async () => {
  const jpeg = Buffer.from(halves(64, 32).get_bytes_jpeg(90));
  const turnRight = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
  const agent = await coder({ 'photo.jpg': Buffer.concat([jpeg.subarray(0, 2), turnRight, jpeg.subarray(2)]) });
  const { size, at } = await withPicture(agent, 'inspect_image', { image_path: 'photo.jpg' });
  expect([size, at(16, 4)[0] > 200, at(16, 60)[2] > 200]).toEqual([[32, 64], true, true]);
});

test('all eight orientations', () => {
  const source = { width: 3, height: 2, data: new Uint8Array([1, 2, 3, 4, 5, 6].flatMap((red) => [red, 0, 0, 255])) };
  const drawn = [1, 2, 3, 4, 5, 6, 7, 8].map((orientation) => {
    const size = uprightSize(source, orientation);
    return redraw(source, orientation, { x: 0, y: 0, ...size }, size)
      .data.filter((_, index) => index % 4 === 0)
      .join('');
  });
  expect(drawn).toEqual(['123456', '321654', '654321', '456123', '142536', '415263', '635241', '362514']);
});

test('what is not a sound image never reaches the client', async () => {
  const sound = png(halves(40, 20));
  const vast = Buffer.from(sound).fill(Buffer.from([0, 1, 0, 0]), 16, 24);
  const files = {
    'a.png': sound,
    'cut.png': sound.subarray(0, 60),
    'vast.png': vast,
    'text.png': 'hello',
    'empty.png': '',
  };
  const { invoke } = await coder(files);
  const codes = [];
  for (const image_path of ['cut.png', 'text.png', 'empty.png', 'vast.png', 'gone.png', '../a.png', '.', 'a.png']) {
    codes.push((await invoke('inspect_image', { image_path })).error?.code);
  }
  expect(codes).toEqual([
    ...Array(3).fill('unsupported_image'),
    'file_too_large',
    'not_found',
    'path_escape',
    'not_a_file',
    undefined,
  ]);
});

test('a chosen model describes the image, and the image comes back whatever the model does', async () => {
  const model = await modelServer([{ text: 'Red and blue.' }, { status: 400, error: { message: 'No vision.' } }]);
  const image = png(halves(40, 20));
  const ask = async (agent: any) =>
    (await withPicture(agent, 'inspect_image', { image_path: 'a.png', prompt: 'Colours?' })).answer;
  const agent = await coder({ 'a.png': image }, { env: model.env });
  expect(await ask(agent)).toMatchObject({ status: 'completed', result: 'Red and blue.' });
  expect(JSON.stringify(model.requests[0].body)).toContain(image.toString('base64'));
  expect(await ask(agent)).toMatchObject({ status: 'unavailable', reason: { code: 'PROVIDER_REQUEST_FAILED' } });
  expect((await ask(await coder({ 'a.png': image }))).reason.code).toBe('PROVIDER_NOT_CHOSEN');
  expect((await ask(await coder({ 'a.png': image }, { env: model.env, access: 'ask' }))).reason.code).toBe(
    'approval_required',
  );
  expect(model.requests).toHaveLength(2);
});
