/** What a run or a task may wait for outside itself: the previous run, other DAGs, and pools. */
@NullMarked
package dev.belfry.scheduler.engine.waits;

import org.jspecify.annotations.NullMarked;
