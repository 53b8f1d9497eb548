const MIB = 1024 * 1024;

export const MAX_FILE_BYTES = 16 * MIB;
export const MAX_FILES = 250_000;
export const MAX_CHECKOUT_BYTES = 2048 * MIB;
/** On disk, for one checkout. Beyond it the oldest changes go. */
export const MAX_STORE_BYTES = 4096 * MIB;

export const inMebibytes = (bytes: number): string => `${bytes / MIB} MiB`;
