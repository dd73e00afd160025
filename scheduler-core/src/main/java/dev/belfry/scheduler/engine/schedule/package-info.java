/** Gives every slot a run or a report that it was skipped, through pauses, edits and backfills. */
@NullMarked
package dev.belfry.scheduler.engine.schedule;

import org.jspecify.annotations.NullMarked;
