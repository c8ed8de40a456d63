// This folder declares every journal slot that steps use, and so is the stored format of a session.
// A slot's parameters are its scope, and one with none belongs to the whole session. Keys never change.

export interface RepositoryScope {
  root: string;
}

/** One snapshot, or one head of a pull request. */
export interface KeyedScope {
  key: string;
}
