package dev.belfry.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.document.DagDocument;
import dev.belfry.model.document.DagReader;
import dev.belfry.model.text.Problem;
import dev.belfry.model.timetable.Schedule;
import java.time.Instant;
import java.util.List;

/** Reads documents that tests write as text. */
public final class Documents {
  public static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  public static final DagReader.Surroundings HERE =
      new DagReader.Surroundings(null, Plugins.NONE, NOW);

  private Documents() {}

  public static Dag dag(String text) {
    DagDocument document = DagReader.readOne(text, HERE);
    assertThat(document.errors()).as(text).isEmpty();
    return document.dag();
  }

  public static List<String> problems(String text) {
    return DagReader.readOne(text, HERE).problems().stream().map(Problem::inOneLine).toList();
  }

  /** A valid DAG with these further keys, in flow style. */
  public static String with(String keys) {
    return "{dag_id: d, tasks: {a: {noop: true}}, " + keys + "}";
  }

  public static Schedule schedule(String keys) {
    Dag.Scheduling scheduling = dag(with(keys)).scheduling();
    return new Schedule(scheduling.timetable(), scheduling.zone(), Plugins.NONE);
  }
}
