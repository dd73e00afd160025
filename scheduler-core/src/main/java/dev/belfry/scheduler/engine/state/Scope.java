package dev.belfry.scheduler.engine.state;

import dev.belfry.state.DagRow;

/** What the runs and tasks of one DAG share during a step. */
record Scope(
    String dagId, Table table, DagRow head, Timers timers, Versions versions, Outbox outbox) {}
