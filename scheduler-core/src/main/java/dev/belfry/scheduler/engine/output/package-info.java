/** What a step says to the outside: its events, the callbacks that they ask for, and statuses. */
@NullMarked
package dev.belfry.scheduler.engine.output;

import org.jspecify.annotations.NullMarked;
