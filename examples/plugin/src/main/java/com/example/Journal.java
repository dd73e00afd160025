package com.example;

import dev.belfry.events.DagRunStateChanged;
import dev.belfry.events.IntervalsSkipped;
import dev.belfry.events.SlaMissed;
import dev.belfry.plugin.Listener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** The listener {@code journal}: a line in a file for each outcome, miss and skip. */
public final class Journal implements Listener {
  private Path file = Path.of("journal.txt");

  /** Reads {@code listener.journal.config.file}. */
  @Override
  public void configure(Map<String, String> config) {
    file = Path.of(config.getOrDefault("file", file.toString()));
  }

  @Override
  public void onDagRunSuccess(DagRunStateChanged run) throws IOException {
    write(run.getDagId(), run.getRunId() + " succeeded");
  }

  @Override
  public void onDagRunFailed(DagRunStateChanged run) throws IOException {
    write(run.getDagId(), run.getRunId() + " failed at " + run.getFailedTasks());
  }

  @Override
  public void onSlaMiss(SlaMissed miss) throws IOException {
    write(miss.getDagId(), miss.getRunId() + " was due at " + miss.getDueAt());
  }

  @Override
  public void onIntervalsSkipped(IntervalsSkipped skip) throws IOException {
    write(skip.getDagId(), "skipped " + skip.getSkippedCount());
  }

  private void write(String dagId, String news) throws IOException {
    Files.writeString(
        file, dagId + " " + news + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
