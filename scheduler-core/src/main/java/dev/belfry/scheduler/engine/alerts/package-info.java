/** SLAs, deadlines, the warnings that rest on history, and the retries of callbacks. */
@NullMarked
package dev.belfry.scheduler.engine.alerts;

import org.jspecify.annotations.NullMarked;
