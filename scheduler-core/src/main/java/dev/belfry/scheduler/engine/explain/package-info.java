/** What {@code why} says. It only reads, and it asks each gate for that gate's own words. */
@NullMarked
package dev.belfry.scheduler.engine.explain;

import org.jspecify.annotations.NullMarked;
