/**
 * One task: its state machine, the conditions for its start, and its attempts with their watchdog.
 * {@link dev.belfry.scheduler.engine.task.TaskMachine} is the place to begin.
 */
@NullMarked
package dev.belfry.scheduler.engine.task;

import org.jspecify.annotations.NullMarked;
