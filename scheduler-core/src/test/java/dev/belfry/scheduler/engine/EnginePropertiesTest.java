package dev.belfry.scheduler.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.CommandClient;
import dev.belfry.client.history.Latest;
import dev.belfry.commands.Command;
import dev.belfry.commands.CommandKind;
import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.OverrunWarning;
import dev.belfry.events.RunState;
import dev.belfry.events.RunType;
import dev.belfry.events.SlaKind;
import dev.belfry.events.SlaMissed;
import dev.belfry.events.TaskState;
import dev.belfry.events.TaskStateChanged;
import dev.belfry.model.Dag;
import dev.belfry.model.Plugins;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.model.timetable.Schedule;
import dev.belfry.scheduler.Simulated;
import dev.belfry.scheduler.simulation.MemoryRows;
import dev.belfry.schemas.Event;
import dev.belfry.state.DagRow;
import dev.belfry.state.WaitingRun;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;
import org.apache.avro.specific.SpecificRecord;

class EnginePropertiesTest {
  private static final Pattern PASSING_ROW =
      Pattern.compile(
          " (unfinished|queue|parked|watch|ticket|line|rank|backlog|walk|forecast|stop)/");
  private static final Duration LONG_ENOUGH = Duration.ofHours(40);

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.longs()
        .between(0, 1_000_000_000)
        .withDistribution(RandomDistribution.uniform())
        .withoutEdgeCases();
  }

  @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
  void anEngineThatStartsFromStoredBytesAtEveryStepEmitsTheSameEvents(@ForAll("seeds") long seed) {
    String night = new RandomNight(seed).text(RandomNight.CALM.plus(LONG_ENOUGH));
    List<Event> events = Simulated.run(night).events();
    assertThat(Simulated.runRestarting(night).events()).isEqualTo(events);
    assertThat(events)
        .extracting(Event::id)
        .doesNotHaveDuplicates()
        .allMatch(id -> UUID.fromString(id).version() == 3);
    events.stream()
        .collect(Collectors.groupingBy(Event::dagId))
        .values()
        .forEach(
            own ->
                assertThat(own)
                    .extracting(Event::sequence)
                    .containsExactlyElementsOf(
                        LongStream.rangeClosed(1, own.size()).boxed().toList()));
  }

  @Property(tries = 60, seed = "2", shrinking = ShrinkingMode.OFF)
  void onceNothingIsLeftFailedEveryRunEndsAndNoLimitWasBroken(@ForAll("seeds") long seed) {
    var night = new RandomNight(seed);
    Instant now = RandomNight.CALM.plus(LONG_ENOUGH);
    String story = night.text(now);
    Simulated simulated = Simulated.run(story);
    RandomNight.DAGS.forEach(assertNoSlotIsAccountedTwice(simulated, false));
    // A wait_for may need the slots that were skipped.
    List<Command> commands = new ArrayList<>();
    for (String dag : RandomNight.DAGS) {
      Command backfill = CommandClient.command(CommandKind.BACKFILL, dag);
      backfill.setFrom(RandomNight.START.toString());
      backfill.setTo(now.toString());
      backfill.setMaxActiveRuns(9);
      commands.add(backfill);
    }
    for (int round = 0; round == 0 || (round < 30 && !failedRuns(simulated).isEmpty()); round++) {
      for (List<String> run : failedRuns(simulated)) {
        Command mark = CommandClient.command(CommandKind.MARK_SUCCESS, run.get(0));
        mark.setRunId(run.get(1));
        commands.add(mark);
      }
      simulated.goOn(now, commands, now.plus(LONG_ENOUGH));
      commands.clear();
      now = now.plus(LONG_ENOUGH);
    }

    assertThat(lastStates(simulated).values())
        .as(() -> story + "\n" + String.join("\n", simulated.waits()))
        .containsOnly(RunState.SUCCESS);
    assertLimitsHeld(night, simulated);
    RandomNight.DAGS.forEach(assertNoSlotIsAccountedTwice(simulated, true));
    assertNothingIsLeft(simulated);
  }

  @Property(tries = 400, seed = "5", shrinking = ShrinkingMode.OFF)
  void whateverOperatorsDoAsWorkersDieEveryRunEndsAndLeavesNothing(@ForAll("seeds") long seed) {
    String story = new RandomStorm(seed).text();
    Simulated simulated = Simulated.run(story);

    assertThat(lastStates(simulated).values())
        .as(() -> story + "\n" + simulated.timeline() + simulated.waits())
        .allMatch(Latest::hasEnded);
    assertNothingIsLeft(simulated);
  }

  private static void assertNothingIsLeft(Simulated simulated) {

    assertThat(simulated.keys())
        .as("rows left behind")
        .noneMatch(key -> PASSING_ROW.matcher(key).find());
  }

  private static Map<List<String>, RunState> lastStates(Simulated simulated) {
    Map<List<String>, RunState> states = new LinkedHashMap<>();
    simulated
        .all(DagRunStateChanged.class)
        .forEach(run -> states.put(List.of(run.getDagId(), run.getRunId()), run.getState()));
    return states;
  }

  /** Those that ended badly, and those under way with a task that did. */
  private static Set<List<String>> failedRuns(Simulated simulated) {
    Map<List<String>, RunState> runs = lastStates(simulated);
    Map<List<String>, TaskState> tasks = new LinkedHashMap<>();
    simulated
        .all(TaskStateChanged.class)
        .forEach(
            task ->
                tasks.put(
                    List.of(task.getDagId(), task.getRunId(), task.getTaskId()), task.getState()));
    Set<List<String>> failed = new LinkedHashSet<>();
    runs.forEach(
        (run, state) -> {
          if (state == RunState.FAILED || state == RunState.CANCELLED) {
            failed.add(run);
          }
        });
    tasks.forEach(
        (task, state) -> {
          if (EnumSet.of(TaskState.FAILED, TaskState.UPSTREAM_FAILED, TaskState.CANCELLED)
                  .contains(state)
              && runs.get(task.subList(0, 2)) != RunState.SUCCESS) {
            failed.add(task.subList(0, 2));
          }
        });
    return failed;
  }

  private static void assertLimitsHeld(RandomNight night, Simulated simulated) {
    Map<List<String>, Set<String>> active = new HashMap<>();
    for (Outcome outcome : simulated.outcomes) {
      for (SpecificRecord output : outcome.outputs()) {
        if (output instanceof TaskStateChanged task) {
          Set<String> ofRun =
              active.computeIfAbsent(
                  List.of(task.getDagId(), task.getRunId()), run -> new HashSet<>());
          if (task.getState() == TaskState.QUEUED || task.getState() == TaskState.RUNNING) {
            ofRun.add(task.getTaskId());
          } else {
            ofRun.remove(task.getTaskId());
          }
          assertThat(ofRun)
              .hasSizeLessThanOrEqualTo(night.maxTasks.getOrDefault(task.getDagId(), 16));
        }
      }
      for (String dag : RandomNight.DAGS) {
        Optional.ofNullable(outcome.changes().get(dag + "\0"))
            .map(bytes -> MemoryRows.CODEC.decode(DagRow.class, bytes))
            .ifPresent(
                row ->
                    assertThat(
                            row.getRunningRuns()
                                - row.getWaitingRuns().stream()
                                    .filter(WaitingRun::getGaveWay)
                                    .count())
                        .isBetween(0L, (long) night.maxRuns.get(dag)));
      }
    }
  }

  /**
   * A skipped slot may get a backfill run later, but a slot that has a run is never skipped, nor
   * run twice.
   */
  private static Consumer<String> assertNoSlotIsAccountedTwice(
      Simulated simulated, boolean allHaveRuns) {
    return dag -> {
      Set<Instant> withRun = new HashSet<>();
      Set<Instant> skipped = new HashSet<>();
      for (Event event :
          simulated.events().stream().filter(found -> found.dagId().equals(dag)).toList()) {
        if (event.record() instanceof DagRunStateChanged run
            && run.getPreviousState() == null
            && run.getRunType() != RunType.MANUAL) {
          assertThat(withRun.add(run.getLogicalDate())).isTrue();
          assertThat(
                  run.getRunType() == RunType.SCHEDULED && skipped.contains(run.getLogicalDate()))
              .isFalse();

        } else if (event.record() instanceof IntervalsSkipped skip) {
          List<Instant> covered =
              Stream.iterate(
                      skip.getFirstSkipped(),
                      slot -> !slot.isAfter(skip.getLastSkipped()),
                      slot -> slot.plusSeconds(3600))
                  .filter(slot -> !withRun.contains(slot))
                  .toList();
          assertThat(covered).hasSize((int) skip.getSkippedCount()).allMatch(skipped::add);
        }
      }
      // The schedule leaves no hole behind it, and the last backfill fills in what it skipped.
      Instant reached =
          simulated.all(DagRunStateChanged.class).stream()
              .filter(run -> run.getDagId().equals(dag) && run.getRunType() == RunType.SCHEDULED)
              .map(DagRunStateChanged::getLogicalDate)
              .max(Comparator.naturalOrder())
              .orElse(Instant.EPOCH);
      assertThat(
              Stream.iterate(RandomNight.START, reached::isAfter, slot -> slot.plusSeconds(3600)))
          .allMatch(slot -> withRun.contains(slot) || skipped.contains(slot));
      assertThat(!allHaveRuns || withRun.size() == RandomNight.HOURS).isTrue();
    };
  }

  @Property(tries = 100, seed = "3", shrinking = ShrinkingMode.OFF)
  void everyTrueMissIsRaisedOnceBeforeItsEndAndNoOther(@ForAll("seeds") long seed) {
    var random = new Random(seed);
    String rules =
        IntStream.range(0, 16)
            .mapToObj(
                index ->
                    "{logical_date: %s, task_id: %s, takes: %dm, outcome: %s}"
                        .formatted(
                            RandomNight.START.plusSeconds(3600L * (index / 2)),
                            index % 2 == 0 ? "a" : "b",
                            5 * random.nextInt(9),
                            random.nextInt(8) == 0 ? "failed" : "success"))
            .collect(joining(", "));
    String outages =
        IntStream.range(0, random.nextInt(5))
            .mapToObj(
                any ->
                    "{at: %s, scheduler_down: %dm}"
                        .formatted(
                            RandomNight.START.plusSeconds(300L * random.nextInt(100)),
                            5 + random.nextInt(90)))
            .collect(joining(", "));
    Simulated simulated =
        Simulated.run(
            """
        from: 2026-03-02
        until: 2026-03-04
        dags: {dag_id: d, schedule: "0 0-7 2 3 *", catchup: true, max_active_runs: %d, sla: 40m, deadline: 55m, tasks: {a: {~T, sla: 20m}, b: {~T, upstream: a, deadline: 50m}}}
        tasks: [%s]
        steps: [%s]
        """
                .formatted(1 + random.nextInt(2), rules, outages));
    Map<List<Object>, Long> expected = new HashMap<>();
    for (DagRunStateChanged run :
        simulated.all(DagRunStateChanged.class).stream()
            .filter(found -> found.getEndDate() != null)
            .toList()) {
      if (run.getEndDate().isAfter(run.getStartDate().plusSeconds(40 * 60))) {
        expected.put(List.of(run.getLogicalDate(), SlaKind.RUN, ""), run.getSequence());
      }
      if (run.getEndDate().isAfter(run.getLogicalDate().plusSeconds(55 * 60))) {
        expected.put(List.of(run.getLogicalDate(), SlaKind.DEADLINE, ""), run.getSequence());
      }
      if (run.getState() == RunState.FAILED) {
        expected.putIfAbsent(List.of(run.getLogicalDate(), SlaKind.DEADLINE, ""), Long.MAX_VALUE);
      }
    }
    for (TaskStateChanged task :
        simulated.all(TaskStateChanged.class).stream()
            .filter(found -> found.getEndDate() != null)
            .toList()) {
      boolean first = task.getTaskId().equals("a");
      if (task.getEndDate()
          .isAfter(
              first
                  ? task.getStartDate().plusSeconds(20 * 60)
                  : task.getLogicalDate().plusSeconds(50 * 60))) {
        expected.put(
            List.of(
                task.getLogicalDate(), first ? SlaKind.TASK : SlaKind.DEADLINE, task.getTaskId()),
            task.getSequence());
      }
      if (!first && task.getState() != TaskState.SUCCESS) {
        expected.putIfAbsent(List.of(task.getLogicalDate(), SlaKind.DEADLINE, "b"), Long.MAX_VALUE);
      }
    }
    Function<SlaMissed, List<Object>> keyOf =
        miss ->
            List.of(miss.getLogicalDate(), miss.getKind(), Objects.toString(miss.getTaskId(), ""));
    assertThat(simulated.all(SlaMissed.class).stream().map(keyOf))
        .as(simulated::timeline)
        .containsExactlyInAnyOrderElementsOf(expected.keySet());
    assertThat(simulated.all(SlaMissed.class))
        .allMatch(
            miss ->
                miss.getSequence() < expected.get(keyOf.apply(miss))
                    && !miss.getOccurredAt().isBefore(miss.getDueAt()));
    assertThat(simulated.all(OverrunWarning.class))
        .extracting(warning -> warning.getRunId() + warning.getKind())
        .doesNotHaveDuplicates();
  }

  @Property(tries = 60, seed = "4", shrinking = ShrinkingMode.OFF)
  void aSimulationRunsExactlyTheSlotsThatNextLists(@ForAll("seeds") long seed) {
    var random = new Random(seed);
    List<String> bases =
        List.of(
            "cron: '30 2 * * *'",
            "cron: '0 */5 * * MON-FRI'",
            "every: 7h",
            "every: 2d",
            "business_day: [1, -1, 15]",
            "rrule: 'FREQ=WEEKLY;BYDAY=SU,WE;BYHOUR=1,2'");
    List<String> modifiers =
        List.of(
            "",
            ", grace: 9h",
            ", period: next",
            ", period: 1d, grace: 5m",
            ", on_holiday: previous_business_day",
            ", holidays: {dates: [2026-03-09, 2026-03-30]}",
            ", interim: {from: 2026-03-07, to: 2026-03-10, schedule: '15 3 * * *'}");
    Supplier<String> part =
        () ->
            "{"
                + bases.get(random.nextInt(bases.size()))
                + modifiers.get(random.nextInt(modifiers.size()))
                + "}";
    String document =
        "{dag_id: d, catchup: true, start_date: 2026-03-03, end_date: 2026-04-08, timezone: %s, schedule: {any_of: [%s, %s]}, tasks: {a: {noop: true}}}"
            .formatted(
                List.of("UTC", "America/New_York", "Europe/Berlin", "Australia/Lord_Howe")
                    .get(random.nextInt(4)),
                part.get(),
                part.get());
    Dag.Scheduling scheduling =
        DagReader.readOne(
                document, new DagReader.Surroundings(null, Plugins.NONE, RandomNight.START))
            .dag()
            .scheduling();
    var schedule = new Schedule(scheduling.timetable(), scheduling.zone(), Plugins.NONE);
    List<List<Instant>> listed =
        PlannedSlot.datesAfter(schedule, scheduling, RandomNight.START)
            .map(slot -> PlannedSlot.of(schedule, slot))
            .map(
                slot ->
                    List.of(
                        slot.logicalDate(),
                        slot.runAfter(),
                        slot.intervalStart(),
                        slot.intervalEnd()))
            .toList();
    assertThat(
            Simulated.run(
                    "{from: 2026-03-02, until: 2026-06-01, tasks: {takes: 0}, dags: "
                        + document
                        + "}")
                .all(DagRunStateChanged.class)
                .stream()
                .filter(run -> run.getState() == RunState.QUEUED)
                .map(
                    run ->
                        List.of(
                            run.getLogicalDate(),
                            run.getOccurredAt(),
                            run.getDataIntervalStart(),
                            run.getDataIntervalEnd())))
        .as(document)
        .isNotEmpty()
        .containsExactlyElementsOf(listed);
  }
}
