package dev.belfry.scheduler.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.scheduler.Simulated;
import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the events of random scenarios to a recording, so that a change which is meant to keep the
 * engine's behaviour is seen to.
 *
 * <p>{@code -Drecord=true} records them anew, for a change that is meant. {@code -Dtrace=FOLDER}
 * writes all that each step did as text, to compare between two commits.
 */
class RecordedEventsTest {
  private static final Map<String, LongFunction<List<Outcome>>> KINDS =
      Map.of(
          "night",
          seed ->
              Simulated.run(new RandomNight(seed).text(RandomNight.CALM.plus(Duration.ofDays(1))))
                  .outcomes,
          "storm",
          seed -> Simulated.run(new RandomStorm(seed).text()).outcomes,
          "mishaps",
          seed -> new RandomMishaps(seed).play());

  @ParameterizedTest
  @CsvSource({"night, 50", "storm, 250", "mishaps, 200"})
  void eachScenarioHasTheEventsThatWereRecorded(String kind, int count) throws IOException {
    List<String> found = new ArrayList<>();
    for (long seed = 0; seed < count; seed++) {
      List<Outcome> outcomes = KINDS.get(kind).apply(seed);
      found.add("seed " + seed + ": " + summaryOf(outcomes));
      if (System.getProperty("trace") != null) {
        Path folder = Files.createDirectories(Path.of(System.getProperty("trace")));
        Files.write(folder.resolve(kind + "-" + seed), traceOf(outcomes));
      }
    }
    Path recording = Path.of("src/test/recorded", kind + ".txt");
    if (Boolean.getBoolean("record")) {
      Files.write(recording, found);
    }
    assertThat(found).containsExactlyElementsOf(Files.readAllLines(recording));
  }

  private static String summaryOf(List<Outcome> outcomes) {
    List<Event> events =
        outcomes.stream()
            .flatMap(outcome -> outcome.outputs().stream())
            .flatMap(output -> Event.from(output).stream())
            .toList();
    var checksum = new CRC32();
    events.forEach(event -> checksum.update(event.toJson().getBytes(UTF_8)));
    return "%d events, checksum %08x".formatted(events.size(), checksum.getValue());
  }

  private static List<String> traceOf(List<Outcome> outcomes) {
    List<String> lines = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      outcome.outputs().forEach(output -> lines.add(Json.write(AvroJson.typed(output))));
      new TreeMap<>(outcome.changes())
          .forEach(
              (key, bytes) ->
                  lines.add("row " + key.replace('\0', ' ') + " " + Arrays.hashCode(bytes)));
      lines.add("wake at " + outcome.wakeAt() + (outcome.busy() ? ", busy" : ""));
    }
    return lines;
  }
}
