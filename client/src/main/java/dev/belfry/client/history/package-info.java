/** Reads the event topics as one stream, with each DAG's events in sequence. */
@NullMarked
package dev.belfry.client.history;

import org.jspecify.annotations.NullMarked;
