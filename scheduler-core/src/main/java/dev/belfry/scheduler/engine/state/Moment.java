package dev.belfry.scheduler.engine.state;

import java.time.Instant;

/**
 * The time of a step.
 *
 * @param upSince when the scheduler last came back from being away
 * @param clockShiftMillis the sum of all the jumps that the clock has made
 */
public record Moment(Instant now, Instant upSince, long clockShiftMillis) {}
