/**
 * Runs the engine on Kafka Streams, exactly once. No other package of the scheduler knows Kafka.
 */
@NullMarked
package dev.belfry.scheduler.streams;

import org.jspecify.annotations.NullMarked;
