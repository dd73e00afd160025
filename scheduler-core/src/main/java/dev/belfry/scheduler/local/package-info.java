/**
 * One run of one DAG on the real engine and the real clock, with its rows in memory and no Kafka.
 */
@NullMarked
package dev.belfry.scheduler.local;

import org.jspecify.annotations.NullMarked;
