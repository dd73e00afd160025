package dev.belfry.scheduler.engine;

import dev.belfry.model.text.Times;
import dev.belfry.protocol.DagStatus;
import dev.belfry.protocol.RunStatus;
import dev.belfry.scheduler.engine.alerts.AlertEvents;
import dev.belfry.scheduler.engine.alerts.CallbackRetries;
import dev.belfry.scheduler.engine.alerts.Deadlines;
import dev.belfry.scheduler.engine.alerts.Forecasts;
import dev.belfry.scheduler.engine.alerts.LongRuns;
import dev.belfry.scheduler.engine.alerts.Slas;
import dev.belfry.scheduler.engine.alerts.SlotDeadlines;
import dev.belfry.scheduler.engine.explain.DagExplainer;
import dev.belfry.scheduler.engine.explain.RunExplainer;
import dev.belfry.scheduler.engine.operator.BackfillCommands;
import dev.belfry.scheduler.engine.operator.Cancels;
import dev.belfry.scheduler.engine.operator.Clears;
import dev.belfry.scheduler.engine.operator.Commands;
import dev.belfry.scheduler.engine.operator.DagSwitches;
import dev.belfry.scheduler.engine.operator.DeadLetterCommands;
import dev.belfry.scheduler.engine.operator.Marks;
import dev.belfry.scheduler.engine.operator.NewVersions;
import dev.belfry.scheduler.engine.operator.Publishing;
import dev.belfry.scheduler.engine.operator.Replies;
import dev.belfry.scheduler.engine.operator.RunClears;
import dev.belfry.scheduler.engine.operator.Targets;
import dev.belfry.scheduler.engine.operator.Triggers;
import dev.belfry.scheduler.engine.output.EventWriter;
import dev.belfry.scheduler.engine.output.RunUrls;
import dev.belfry.scheduler.engine.output.StateEvents;
import dev.belfry.scheduler.engine.output.Statuses;
import dev.belfry.scheduler.engine.run.Admission;
import dev.belfry.scheduler.engine.run.Forgetting;
import dev.belfry.scheduler.engine.run.PlaceGate;
import dev.belfry.scheduler.engine.run.Reruns;
import dev.belfry.scheduler.engine.run.Retention;
import dev.belfry.scheduler.engine.run.RunGate;
import dev.belfry.scheduler.engine.run.RunMachine;
import dev.belfry.scheduler.engine.run.RunObserver;
import dev.belfry.scheduler.engine.run.RunQueue;
import dev.belfry.scheduler.engine.run.Settler;
import dev.belfry.scheduler.engine.run.VersionMoves;
import dev.belfry.scheduler.engine.schedule.Backfills;
import dev.belfry.scheduler.engine.schedule.ScheduleEdits;
import dev.belfry.scheduler.engine.schedule.ScheduleObserver;
import dev.belfry.scheduler.engine.schedule.SkipCauses;
import dev.belfry.scheduler.engine.schedule.SkipPolicy;
import dev.belfry.scheduler.engine.schedule.Skips;
import dev.belfry.scheduler.engine.schedule.Slots;
import dev.belfry.scheduler.engine.state.DagState;
import dev.belfry.scheduler.engine.state.DagStore;
import dev.belfry.scheduler.engine.state.Outbox;
import dev.belfry.scheduler.engine.state.Places;
import dev.belfry.scheduler.engine.state.Run;
import dev.belfry.scheduler.engine.state.Runs;
import dev.belfry.scheduler.engine.state.SlotPosition;
import dev.belfry.scheduler.engine.state.Versions;
import dev.belfry.scheduler.engine.state.Walks;
import dev.belfry.scheduler.engine.task.AttemptWatchdog;
import dev.belfry.scheduler.engine.task.BulkChanges;
import dev.belfry.scheduler.engine.task.Grants;
import dev.belfry.scheduler.engine.task.Leases;
import dev.belfry.scheduler.engine.task.Observers;
import dev.belfry.scheduler.engine.task.Queueing;
import dev.belfry.scheduler.engine.task.Results;
import dev.belfry.scheduler.engine.task.Retries;
import dev.belfry.scheduler.engine.task.StartGates;
import dev.belfry.scheduler.engine.task.StopGate;
import dev.belfry.scheduler.engine.task.Stops;
import dev.belfry.scheduler.engine.task.TaskExecutors;
import dev.belfry.scheduler.engine.task.TaskFlow;
import dev.belfry.scheduler.engine.task.TaskMachine;
import dev.belfry.scheduler.engine.task.TaskObserver;
import dev.belfry.scheduler.engine.task.TeardownGate;
import dev.belfry.scheduler.engine.task.Teardowns;
import dev.belfry.scheduler.engine.upkeep.ClockJumps;
import dev.belfry.scheduler.engine.upkeep.Comeback;
import dev.belfry.scheduler.engine.upkeep.Migration;
import dev.belfry.scheduler.engine.upkeep.Repair;
import dev.belfry.scheduler.engine.waits.Followers;
import dev.belfry.scheduler.engine.waits.IncomingWaits;
import dev.belfry.scheduler.engine.waits.NextRuns;
import dev.belfry.scheduler.engine.waits.OrderGate;
import dev.belfry.scheduler.engine.waits.OutgoingWaits;
import dev.belfry.scheduler.engine.waits.PoolBacklogs;
import dev.belfry.scheduler.engine.waits.PoolGate;
import dev.belfry.scheduler.engine.waits.PoolWithdrawals;
import dev.belfry.scheduler.engine.waits.PreviousRunGate;
import dev.belfry.scheduler.engine.waits.WatchCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Builds the engine's classes for one step, from the lowest package up, and states the order of the
 * gates and the observers. It decides nothing itself, and none of them is given it.
 */
final class Wiring {
  final Statuses statuses;
  final StateEvents stateEvents;

  final Stops stops;
  final TaskMachine taskMachine;
  final BulkChanges bulk;
  final Grants grants;
  private final Queueing queueing;
  final Results results;
  final AttemptWatchdog watchdog;

  final RunQueue runQueue;
  final RunMachine runMachine;
  final Settler settler;
  final Forgetting forgetting;
  final Retention retention;

  final Slots slots;
  final Backfills backfills;

  final OutgoingWaits outgoingWaits;
  final IncomingWaits incomingWaits;
  final Followers followers;
  final PoolGate poolGate;
  final PoolBacklogs poolBacklogs;

  final Slas slas;
  final Deadlines deadlines;
  final SlotDeadlines slotDeadlines;
  final LongRuns longRuns;
  final Forecasts forecasts;
  final CallbackRetries callbackRetries;

  final Replies replies;
  final DagSwitches switches;
  final NewVersions newVersions;
  final Publishing publishing;

  private final DagStore store;
  private final Duration runRetention;
  private final RunUrls urls;
  private final Leases leases;
  private final StartGates gates = new StartGates();
  private final RunGate runGate;
  private final Admission admission;
  private final VersionMoves moves;
  private final Reruns reruns;

  Wiring(DagStore store, EngineSettings settings, TaskExecutors executors, Instant upSince) {
    this.store = store;
    this.runRetention = settings.runRetention();
    Instant now = store.now;
    Instant expiry = now.plus(runRetention);
    DagState dag = store.dag;
    Versions versions = store.versions;
    Runs runs = store.runs;
    Places places = store.places;
    SlotPosition position = store.slots;
    Outbox outbox = store.outbox;
    Walks walks = store.walks;

    urls = new RunUrls(settings.consoleUrl());
    var writer = new EventWriter(now, dag, versions, outbox, urls);
    stateEvents = new StateEvents(dag, writer);
    statuses =
        new Statuses(settings.explains(), now, dag, outbox, this::statusOfDag, this::statusOf);

    var taskObservers = new Observers<TaskObserver>();
    leases =
        new Leases(
            settings.workerTimeout(),
            now,
            Times.later(upSince, Times.earlier(dag.cameBackAt(), now)));
    stops = new Stops(store.stops, runs, outbox, leases);
    taskMachine = new TaskMachine(now, stateEvents, stops, gates, taskObservers);
    bulk = new BulkChanges(outbox, taskMachine);
    var teardowns = new Teardowns(now, taskMachine, bulk);
    var retries = new Retries(taskMachine);
    queueing = new Queueing(now, taskMachine, executors);
    var flow = new TaskFlow(now, outbox, taskMachine, gates, queueing, stops);
    grants = new Grants(outbox, taskMachine, retries, leases, urls);
    results = new Results(now, runs, taskMachine, retries, stops, taskObservers, bulk);
    watchdog =
        new AttemptWatchdog(runs, outbox, statuses, taskMachine, retries, stops, leases, walks);

    var runObservers = new Observers<RunObserver>();
    runGate = new PreviousRunGate(runs);
    runQueue = new RunQueue(places, runGate, runObservers);
    runMachine = new RunMachine(now, runs, places, runQueue, stateEvents, runObservers, bulk);
    admission =
        new Admission(
            now,
            dag,
            versions,
            runs,
            places,
            store.watches,
            outbox,
            statuses,
            runQueue,
            runGate,
            runMachine);
    settler = new Settler(runs, flow, admission, runMachine, statuses, outbox);
    moves = new VersionMoves(dag, versions, taskMachine, runQueue, runObservers);
    reruns = new Reruns(stops, teardowns, runMachine, moves, runObservers);
    forgetting =
        new Forgetting(
            now,
            expiry,
            dag,
            versions,
            store.definitions,
            runs,
            store.archive,
            position,
            store.backfills,
            store.baselines);
    retention =
        new Retention(
            expiry, dag, versions, runs, store.stops, runMachine, forgetting, runQueue, now);

    var scheduleObservers = new Observers<ScheduleObserver>();
    var causes = new SkipCauses(upSince, dag, position, store.skips);
    var policy = new SkipPolicy(now, runs, position, store.skips);
    var skips = new Skips(versions, runs, position, store.skips, writer, scheduleObservers);
    backfills =
        new Backfills(
            now,
            versions,
            runs,
            store.backfills,
            position,
            outbox,
            statuses,
            runMachine,
            admission,
            reruns,
            settler,
            walks);
    slots =
        new Slots(
            now,
            dag,
            versions,
            runs,
            position,
            store.skips,
            outbox,
            statuses,
            runMachine,
            admission,
            settler,
            policy,
            causes,
            skips,
            backfills,
            scheduleObservers);
    var edits =
        new ScheduleEdits(
            now, dag, versions, position, store.skips, causes, backfills, scheduleObservers);

    var nextRuns = new NextRuns(runs, places, runQueue);
    var watchCheck = new WatchCheck(dag, versions, runs, position, store.skips, store.archive);
    outgoingWaits = new OutgoingWaits(runs, outbox, taskMachine);
    incomingWaits = new IncomingWaits(now, store.watches, outbox, watchCheck, runQueue, walks);
    followers =
        new Followers(
            now, dag, versions, runs, store.followers, outbox, statuses, runMachine, walks);
    poolGate = new PoolGate(runs, taskMachine, flow);

    poolBacklogs = new PoolBacklogs(outbox);
    var withdrawals = new PoolWithdrawals(dag, versions, outbox, taskMachine);

    var alerts = new AlertEvents(now, versions, writer);
    slas = new Slas(now, alerts, statuses);
    deadlines = new Deadlines(now, dag, position, alerts, statuses);
    slotDeadlines = new SlotDeadlines(now, dag, versions, runs, position, outbox, alerts);
    longRuns = new LongRuns(now, store.baselines, alerts, statuses);
    forecasts = new Forecasts(now, store.baselines, executors, alerts, statuses);
    callbackRetries = new CallbackRetries(now, expiry, dag, store.callbacks, outbox, writer);

    replies = new Replies(now, dag.id(), store.answers, outbox);
    switches =
        new DagSwitches(
            dag,
            versions,
            store.definitions,
            places,
            stateEvents,
            statuses,
            runMachine,
            forgetting,
            slots,
            backfills,
            followers,
            incomingWaits,
            walks,
            store.queued,
            withdrawals);
    newVersions =
        new NewVersions(
            now,
            dag,
            versions,
            store.definitions,
            store.baselines,
            stateEvents,
            statuses,
            runQueue,
            forgetting,
            slots,
            edits,
            followers,
            incomingWaits);
    publishing =
        new Publishing(
            now,
            settings.plugins(),
            dag,
            versions,
            stateEvents,
            statuses,
            replies,
            newVersions,
            switches);

    // `why` names the first gate of a stage that holds a task back.
    gates.set(StartGates.Stage.CONDITIONS, new OrderGate(runs, outgoingWaits));
    gates.set(
        StartGates.Stage.TURN,
        new StopGate(store.stops),
        new TeardownGate(),
        new PlaceGate(places));
    gates.set(StartGates.Stage.POOL, poolGate);

    // An SLA's miss comes before a deadline's. This DAG's next run hears before other DAGs do.
    taskObservers.add(
        List.of(slas, deadlines, forecasts, teardowns, poolGate, nextRuns, incomingWaits));
    runObservers.add(
        List.of(
            slas,
            deadlines,
            longRuns,
            forecasts,
            nextRuns,
            incomingWaits,
            followers,
            withdrawals,
            poolBacklogs,
            backfills,
            retention,
            slots));
    scheduleObservers.add(List.of(slotDeadlines, incomingWaits));
  }

  Commands commands() {
    Instant now = store.now;
    DagState dag = store.dag;
    var targets = new Targets(runRetention, dag, store.versions, store.runs);
    return new Commands(
        dag,
        replies,
        targets,
        publishing,
        switches,
        new Triggers(now, dag, store.versions, store.runs, runMachine),
        new Cancels(runMachine),
        new Clears(
            dag, store.runs, targets, new RunClears(store.versions, targets, reruns, moves), moves),
        new Marks(targets, taskMachine, runMachine, reruns),
        new BackfillCommands(
            now,
            dag,
            store.versions,
            store.runs,
            store.slots,
            store.archive,
            store.backfills,
            backfills),
        new DeadLetterCommands(dag.id(), store.callbacks, callbackRetries));
  }

  Migration migration() {
    return new Migration(
        store.now.plus(runRetention),
        store.dag,
        store.versions,
        store.definitions,
        store.now,
        store.callbacks,
        stops,
        forgetting,
        store.walks,
        taskMachine);
  }

  ClockJumps clockJumps() {
    return new ClockJumps(
        store.now,
        store.dag,
        store.versions,
        store.definitions,
        store.slots,
        store.timeShift,
        statuses);
  }

  Comeback comeback() {
    return new Comeback(store.dag, taskMachine, stops, leases, switches, store.walks);
  }

  Repair repair() {
    return new Repair(
        store.now,
        store.dag,
        store.versions,
        store.runs,
        store.held,
        store.damagedRows,
        taskMachine,
        runQueue,
        runMachine,
        store.walks);
  }

  private DagStatus statusOfDag() {
    return new DagExplainer(store.dag, store.slots, store.backfills, slots, followers).status();
  }

  private RunStatus statusOf(Run run) {
    return new RunExplainer(store.places, urls, gates, runGate, admission, queueing).status(run);
  }
}
