import { PhotonImage } from '@cf-wasm/photon/node';
import { imageMeta } from 'image-meta';
import { DeckhandError } from '@shared/errors';
import { serveCalls } from '@/platform/processes/worker-pool';
import type { Region, Size } from './geometry';
import { onWhite, type Pixels, redraw, uprightSize } from './pixels';

/** Vision models scale anything longer down themselves. */
const MAX_SIDE = 1568;
/** Under 1 MB in base64, which is the least that a client accepts as a tool's answer. */
const MAX_SHOWN_BYTES = 700_000;
const MAX_PIXELS = 64_000_000;
const JPEG_QUALITIES = [85, 60, 35, 15];

const SHOWN_AS_THEY_ARE = ['png', 'jpg', 'webp'];
const READABLE = [...SHOWN_AS_THEY_ARE, 'gif', 'bmp', 'tiff'];

export interface FitRequest {
  bytes: Uint8Array;
  /** For error messages. */
  name: string;
  region?: Region;
}

/** The size and type of the upright original, and the version of it that a model can be shown. */
export interface FittedImage extends Size {
  media_type: string;
  bytes: Uint8Array;
  shown: Size & { media_type: string };
}

function unsupported(message: string, action = 'Convert it to PNG or JPEG.'): DeckhandError {
  return new DeckhandError('unsupported_image', message, action);
}

function readHeader({ bytes, name }: FitRequest) {
  let header;
  try {
    header = imageMeta(bytes);
  } catch {
    // Told below, with the other types that cannot be read.
  }
  const { type = '', width = 0, height = 0, orientation = 1 } = header ?? {};
  if (type === 'svg') throw unsupported(`${name} is an SVG, which is text.`, 'Read it with read_files.');
  if (!READABLE.includes(type)) throw unsupported(`${name} is not a PNG, JPEG, GIF, WebP, BMP or TIFF image.`);
  if (width * height > MAX_PIXELS) {
    throw new DeckhandError(
      'file_too_large',
      `${name} has ${width}×${height} pixels, over ${MAX_PIXELS / 1e6} million.`,
      'Scale it down first.',
    );
  }
  return { type, orientation };
}

function using<Result>(image: PhotonImage, read: (image: PhotonImage) => Result): Result {
  const result = read(image);
  image.free();
  return result;
}

function decode({ bytes, name }: FitRequest): Pixels {
  try {
    return using(PhotonImage.new_from_byteslice(bytes), (image) => ({
      width: image.get_width(),
      height: image.get_height(),
      data: image.get_raw_pixels(),
    }));
  } catch {
    throw unsupported(`${name} is damaged, or uses a rare variant of its format.`);
  }
}

function encode(pixels: Pixels, isPhoto: boolean): { bytes: Uint8Array; media_type: string } {
  const imageOf = ({ data, width, height }: Pixels) => new PhotonImage(data, width, height);
  const png = isPhoto ? undefined : using(imageOf(pixels), (image) => image.get_bytes());
  if (png && png.length <= MAX_SHOWN_BYTES) return { bytes: png, media_type: 'image/png' };
  return using(imageOf(isPhoto ? pixels : onWhite(pixels)), (image) => {
    let bytes: Uint8Array = new Uint8Array();
    JPEG_QUALITIES.some((quality) => (bytes = image.get_bytes_jpeg(quality)).length <= MAX_SHOWN_BYTES);
    return { bytes, media_type: 'image/jpeg' };
  });
}

function clamp({ x, y, width, height }: Region, size: Size): Region {
  if (x < size.width && y < size.height) {
    return { x, y, width: Math.min(width, size.width - x), height: Math.min(height, size.height - y) };
  }
  throw new DeckhandError(
    'invalid_range',
    `The region starts outside the image's ${size.width}×${size.height} pixels.`,
    'Give x and y inside it.',
  );
}

function fit(request: FitRequest): FittedImage {
  const { type, orientation } = readHeader(request);
  // Decoded even if it fits: a damaged image in a conversation makes every later model request fail.
  const pixels = decode(request);
  const size = uprightSize(pixels, orientation);
  const original = { ...size, media_type: `image/${type === 'jpg' ? 'jpeg' : type}` };
  const region = clamp(request.region ?? { x: 0, y: 0, ...size }, size);
  const scale = Math.min(1, MAX_SIDE / Math.max(region.width, region.height));
  const fits = scale === 1 && request.bytes.length <= MAX_SHOWN_BYTES && SHOWN_AS_THEY_ARE.includes(type);
  if (fits && orientation === 1 && !request.region) return { ...original, bytes: request.bytes, shown: original };

  const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
  const shown = { width: scaled(region.width), height: scaled(region.height) };
  const { bytes, media_type } = encode(redraw(pixels, orientation, region, shown), type === 'jpg');
  return { ...original, bytes, shown: { ...shown, media_type } };
}

export type ImageWorker = { fit: typeof fit };

serveCalls({ fit });
