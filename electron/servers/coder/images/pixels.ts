import type { Region, Size } from './geometry';

/** Four bytes to a pixel: red, green, blue and alpha. */
export interface Pixels extends Size {
  data: Uint8Array;
}

/** EXIF orientations 5 to 8 lie on their side. */
export const uprightSize = ({ width, height }: Size, orientation: number): Size =>
  orientation > 4 ? { width: height, height: width } : { width, height };

/** Where the upright image's first pixel is stored, and the steps to the pixel on its right and the one below. */
function walkOf({ width, height }: Size, orientation: number): { origin: number; right: number; down: number } {
  const fromRight = [2, 3, 7, 8].includes(orientation);
  const fromBottom = [3, 4, 6, 7].includes(orientation);
  const [along, across] = [fromRight ? -1 : 1, fromBottom ? -width : width];
  const origin = (fromRight ? width - 1 : 0) + (fromBottom ? (height - 1) * width : 0);
  return orientation > 4 ? { origin, right: across, down: along } : { origin, right: along, down: across };
}

/**
 * Turns upright, crops and shrinks in one pass, each pixel the mean of those that it covers.
 * The library's own three steps each copy the image, and its scaling keeps 16 bytes a pixel.
 */
export function redraw(source: Pixels, orientation: number, region: Region, { width, height }: Size): Pixels {
  const { origin, right, down } = walkOf(source, orientation);
  const stored = new DataView(source.data.buffer, source.data.byteOffset, source.data.byteLength);
  const data = new Uint8ClampedArray(width * height * 4);
  const [xScale, yScale] = [region.width / width, region.height / height];
  for (let row = 0, out = 0; row < height; row += 1) {
    const top = region.y + row * yScale;
    const bottom = Math.min(top + yScale, region.y + region.height);
    for (let column = 0; column < width; column += 1, out += 4) {
      const start = region.x + column * xScale;
      const end = Math.min(start + xScale, region.x + region.width);
      let red = 0,
        green = 0,
        blue = 0,
        alpha = 0;
      for (let y = Math.floor(top); y < bottom; y += 1) {
        const rowShare = Math.min(y + 1, bottom) - Math.max(y, top);
        for (let x = Math.floor(start); x < end; x += 1) {
          const pixel = stored.getInt32((origin + y * down + x * right) * 4);
          const weight = rowShare * (Math.min(x + 1, end) - Math.max(x, start)) * (pixel & 255);
          red += weight * (pixel >>> 24);
          green += weight * ((pixel >> 16) & 255);
          blue += weight * ((pixel >> 8) & 255);
          alpha += weight;
        }
      }
      data[out] = red / alpha;
      data[out + 1] = green / alpha;
      data[out + 2] = blue / alpha;
      data[out + 3] = alpha / (xScale * yScale);
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** JPEG has no transparency, and would show it as black. */
export function onWhite({ data, ...size }: Pixels): Pixels {
  const blend = (value: number, index: number): number => 255 - ((255 - value) * (data[index | 3] ?? 255)) / 255;
  return { ...size, data: data.map((value, index) => (index % 4 === 3 ? 255 : blend(value, index))) };
}
