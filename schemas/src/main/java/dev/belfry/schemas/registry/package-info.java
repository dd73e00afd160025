/** A small client of Confluent's Schema Registry API, with its setting names and wire format. */
@NullMarked
package dev.belfry.schemas.registry;

import org.jspecify.annotations.NullMarked;
