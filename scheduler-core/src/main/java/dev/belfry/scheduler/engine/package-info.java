/**
 * The scheduling rules, as a pure function from one DAG's rows, an input and the time to changed
 * rows, events and messages. {@link dev.belfry.scheduler.engine.Engine} is the way in.
 *
 * <p>Each package below may use only those before it: state, output, task, run, schedule, waits,
 * alerts, operator, explain and upkeep. This one wires them together, and none of them knows it.
 */
@NullMarked
package dev.belfry.scheduler.engine;

import org.jspecify.annotations.NullMarked;
