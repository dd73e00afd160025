/** Makes a DAG's rows fit to work on: after an upgrade, a jump of the clock, or damage. */
@NullMarked
package dev.belfry.scheduler.engine.upkeep;

import org.jspecify.annotations.NullMarked;
