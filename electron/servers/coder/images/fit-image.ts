import { boundedWorker } from '@/platform/processes/bounded-worker';

export interface Size {
  width: number;
  height: number;
}

export interface Region extends Size {
  x: number;
  y: number;
}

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

export const fitImage = boundedWorker<FitRequest, FittedImage>(
  'image-worker',
  'Reading the image',
  'Scale it down first.',
);
