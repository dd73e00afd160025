/**
 * The scheduling rules, as a pure function from one DAG's rows, an input and the time to changed
 * rows, events and messages. {@link dev.belfry.scheduler.engine.Engine} is the way in, and {@code
 * Step} names the concerns.
 */
@NullMarked
package dev.belfry.scheduler.engine;

import org.jspecify.annotations.NullMarked;
