package dev.belfry.console.pages;

import dev.belfry.console.query.TaskQueries;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A task's attempts, and the number of the one that is being looked at. */
public record AttemptChoice(List<TaskQueries.AttemptInfo> all, int number) {
  private static final int NEIGHBOURS = 4;

  /** Empty if it has not started. */
  public Optional<TaskQueries.AttemptInfo> chosen() {
    return all.stream()
        .filter(attempt -> attempt.attempt() == number)
        .reduce((earlier, later) -> later);
  }

  /** A sensor has thousands, so these are the first, the last and those near the chosen one. */
  public List<TaskQueries.AttemptInfo> linked() {
    int place = chosen().map(all::indexOf).orElse(all.size() - 1);
    return IntStream.range(0, all.size())
        .filter(
            index -> index == 0 || index == all.size() - 1 || Math.abs(index - place) <= NEIGHBOURS)
        .mapToObj(all::get)
        .toList();
  }
}
