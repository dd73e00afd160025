package dev.belfry.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.Limits;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogChunksTest {
  private static final String MEGABYTE = "x".repeat(1 << 20);

  private final StringBuilder shown = new StringBuilder();
  private final LogChunks log = new LogChunks(shown::append);

  private void pass(int seconds) {
    IntStream.range(0, 2 * seconds).forEach(any -> log.tick());
  }

  @Test
  void aLogThatIsOverTheLimitGoesOnShowingWhatIsPrinted() {
    IntStream.range(0, 12).forEach(any -> log.append(MEGABYTE));
    for (int line = 0; line < 50; line++) {
      log.append("line " + line + "\n");
      pass(2);
      assertThat(shown.substring(shown.length() - 20)).endsWith("line " + line + "\n");
    }
  }

  @Test
  void aFloodIsSampledAtABoundedRateAndKeepsItsWholeEnd() {
    for (int tick = 0; tick < 240; tick++) {
      log.append(MEGABYTE);
      log.tick();
    }
    assertThat(shown.length() - Limits.LOG_CHARS).isBetween(200_000, 300_000);
    String trace = "at a line of the error\n".repeat(2000);
    log.append(trace);
    log.tick();
    log.finish();
    String all = shown.toString();
    assertThat(all.substring(Limits.LOG_CHARS)).endsWith(trace);
    long leftOut =
        Pattern.compile("(\\d+) characters are left out")
            .matcher(all)
            .results()
            .mapToLong(gap -> Long.parseLong(gap.group(1)))
            .sum();
    assertThat(leftOut + all.chars().filter(letter -> letter == 'x').count()).isEqualTo(240L << 20);
  }
}
