/** Belfry beside its peers. docs/performance.md has the figures. */
@NullMarked
package dev.belfry.benchmarks;

import org.jspecify.annotations.NullMarked;
