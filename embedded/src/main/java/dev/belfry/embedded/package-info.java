/** The Kafka broker and the schema registry that {@code up} runs in its own process. */
@NullMarked
package dev.belfry.embedded;

import org.jspecify.annotations.NullMarked;
