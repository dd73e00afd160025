/**
 * What is stored for a DAG or a pool: its rows, keys, timers and versions. No other package sees a
 * row or a key. {@link dev.belfry.scheduler.engine.state.DagStore} lists the parts.
 */
@NullMarked
package dev.belfry.scheduler.engine.state;

import org.jspecify.annotations.NullMarked;
