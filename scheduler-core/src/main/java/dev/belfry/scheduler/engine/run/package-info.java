/**
 * One run: its state machine, its admission to one of the DAG's places, and its retention. {@link
 * dev.belfry.scheduler.engine.run.RunMachine} is the place to begin.
 */
@NullMarked
package dev.belfry.scheduler.engine.run;

import org.jspecify.annotations.NullMarked;
