/** Half of the ten seconds that we promise, since a busy process is late. */
const BEAT_MS = 5000;

export interface Progress {
  /** A step of the tool's own. */
  report(step: number, message: string): void;
  /** What the call waits for, repeated with each beat until it is taken back. */
  waitFor(what: string | undefined): void;
  end(): void;
}

export const NO_PROGRESS: Progress = { report() {}, waitFor() {}, end() {} };

/** Keeps telling a client that a request is alive, as many end one that stays silent. */
export function beatingProgress(send: (progress: number, message: string | undefined) => void): Progress {
  let step = 0;
  let beats = 0;
  let waitingFor: string | undefined;
  // Each value must exceed the last. Beats stay below the next whole number, which leaves a tool's steps as they are.
  function beat(message = waitingFor): void {
    beats += 1;
    send(step + beats / (beats + 1), message);
  }
  const timer = setInterval(beat, BEAT_MS).unref();
  return {
    report(next, message) {
      if (next < step + 1) return beat(message);
      [step, beats] = [next, 0];
      send(step, message);
    },
    waitFor(what) {
      waitingFor = what;
      if (what) beat();
    },
    end: () => clearInterval(timer),
  };
}
