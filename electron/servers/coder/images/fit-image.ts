import { timeoutOf } from '@/platform/processes/deadline';
import { WorkerPool } from '@/platform/processes/worker-pool';
import type { FitRequest, FittedImage, ImageWorker } from './image-worker.program';

// One image at a time, so that memory has a ceiling.
const worker = new WorkerPool<ImageWorker>('image-worker', {
  heapMb: 512,
  timeLimit: { seconds: 20, late: timeoutOf('Reading the image', 'Scale it down first.') },
  // A WebAssembly decoder that fails does not free what it holds.
  endsOnError: true,
});

export function fitImage(request: FitRequest, signal: AbortSignal): Promise<FittedImage> {
  return worker.callUntil(signal, 'fit', request);
}
