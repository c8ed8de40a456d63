import type { Identifying } from "./capabilities/common.ts";
import type { Discussing } from "./capabilities/feedback.ts";
import type { Listing } from "./capabilities/listing.ts";
import type { Merging } from "./capabilities/merging.ts";
import type { Opening } from "./capabilities/opening.ts";
import type { Reading } from "./capabilities/reading.ts";
import type { Reviewing } from "./capabilities/reviewing.ts";
import type { ReadingStanding } from "./capabilities/standing.ts";
import type { Updating } from "./capabilities/updating.ts";

export type * from "./capabilities/common.ts";
export type * from "./capabilities/feedback.ts";
export type * from "./capabilities/listing.ts";
export type * from "./capabilities/merging.ts";
export type * from "./capabilities/opening.ts";
export type * from "./capabilities/reading.ts";
export type * from "./capabilities/reviewing.ts";
export type * from "./capabilities/standing.ts";
export type * from "./capabilities/updating.ts";

/**
 * Each capability is declared in `capabilities/`, and written in a file of the same name in each forge's folder.
 * A write is never retried automatically, since it may have arrived. After a failed one, look with
 * the matching read before trying again.
 */
export type Forge = Identifying &
  Opening &
  Reading &
  Reviewing &
  ReadingStanding &
  Discussing &
  Updating &
  Merging &
  Listing;
