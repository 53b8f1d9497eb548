import type { Catalog, Manifest, ManifestDetails } from './manifest';
import type { TextFile } from './text-file';

export type Purpose = 'install' | 'run' | 'build' | 'test' | 'check' | 'release' | 'other';
export type Commands = Partial<Record<Purpose, string>>;

/** The repository around a manifest. */
export interface Surroundings {
  manifests: Manifest[];
  matching(path: RegExp): string[];
  /** Whether any manifest has such a dependency. */
  uses(name: RegExp): boolean;
}

export interface ManifestSurroundings extends Surroundings {
  /** Whether a file stands beside the manifest or at the root. */
  has(name: string): boolean;
  /** The package manager that wrote its lock file. */
  lockedBy: string | undefined;
}

/** A way to declare packages and to build them. */
export interface Ecosystem {
  /** As the documents show it. */
  name: string;
  manifests: [path: RegExp, read: (file: TextFile) => ManifestDetails | undefined][];
  /** Manifests that count although they lie among tests. */
  testManifests?: RegExp;
  /** A workspace's central list of versions. */
  catalog?: [path: RegExp, read: (file: TextFile) => Catalog];
  /** Each with the package manager that writes it. The first that exists counts. */
  lockFiles?: Record<string, string>;
  /** The standard commands in a manifest's folder, and the one that runs its scripts. */
  commands(manifest: Manifest, around: ManifestSurroundings): Commands & { runScript?: string };
  /** The commands that come with a file that is no manifest, such as a framework's launcher. */
  launchers?(around: Surroundings): { path: string; folder: string; commands: Commands }[];
  /** A file of tasks at the root, the command that runs one, and a pattern that captures a task's name on its line. */
  taskFile?: [path: RegExp, runner: string, task: RegExp];
  /** Where the top of a package usually is, from the manifest's folder. `stem` is the last part of its name. */
  libraryFiles?(stem: string, manifest: Manifest): string[];
  /** The files whose imports name its packages. */
  importers?: RegExp;
  /** In an import, the characters that may follow a package's name, if not `/`, `.` and `:`. */
  separators?: string;
  /** A library that is declared for development may be bundled into the product. */
  bundles?: boolean;
}
