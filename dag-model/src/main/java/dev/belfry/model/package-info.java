/** A validated DAG, as immutable values. */
@NullMarked
package dev.belfry.model;

import org.jspecify.annotations.NullMarked;
