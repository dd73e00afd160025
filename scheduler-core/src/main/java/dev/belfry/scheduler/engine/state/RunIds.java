package dev.belfry.scheduler.engine.state;

import dev.belfry.events.RunType;
import dev.belfry.schemas.AvroJson;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ids that the scheduler gives to runs. */
public final class RunIds {
  private static final Pattern OF_SLOT = Pattern.compile("(?:scheduled|backfill)__(.*)");

  private RunIds() {}

  public static String of(RunType type, Instant logicalDate) {
    return AvroJson.word(type) + "__" + logicalDate;
  }

  public static boolean isOfSlot(String runId) {
    return dateIn(runId).isPresent();
  }

  /** What stands for the date in the id of a slot's run. */
  static Optional<String> dateIn(String runId) {
    Matcher match = OF_SLOT.matcher(runId);
    return match.matches() ? Optional.of(match.group(1)) : Optional.empty();
  }
}
