/** Runs the engine on a virtual clock, with workers that do as a scenario says. */
@NullMarked
package dev.belfry.scheduler.simulation;

import org.jspecify.annotations.NullMarked;
