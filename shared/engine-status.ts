/** How many of the project's files the index holds as they are now. */
export interface IndexingProgress {
  done: number;
  total: number;
}

export interface EngineClient {
  name: string;
  /** Of the server that the client launched. */
  pid: number;
}

/** A running workspace engine. One that is not `answering` has told nothing but what it recorded at its start. */
export interface EngineStatus {
  id: string;
  root: string;
  pid: number;
  startedAt: string;
  version: string;
  answering: boolean;
  mebibytes?: number | undefined;
  files?: number | undefined;
  indexing?: IndexingProgress | undefined;
  clients: EngineClient[];
}
