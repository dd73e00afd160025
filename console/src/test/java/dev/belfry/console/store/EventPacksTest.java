package dev.belfry.console.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.scheduler.Simulated;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventPacksTest {
  private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");

  @TempDir Path folder;

  private Database database() {
    return new Database(folder.resolve("console.db"));
  }

  @Test
  void eventsOfAnySizeComeBackAsTheyWereAcrossCommitsAndRestarts() throws Exception {
    Database database = database();
    var random = new Random(1);
    List<byte[]> events = new ArrayList<>();
    List<EventPacks.Address> addresses = new ArrayList<>();
    for (int restart = 0; restart < 3; restart++) {
      try (var writer = new Writer(database.openToWrite("test"))) {
        var packs = new EventPacks(writer);
        for (int count = 0; count < 60; count++) {
          byte[] event = new byte[random.nextInt(1 << random.nextInt(18))];
          random.nextBytes(event);
          events.add(event);
          addresses.add(packs.add(event, NOON));
          if (count % 7 == 3) {
            packs.flush();
            writer.commit();
          }
        }
        // As in a crash, this one is never committed.
        packs.add(new byte[100_000], NOON);
        packs.flush();
      }
    }
    assertThat(EventPacks.read(database, addresses)).containsExactlyElementsOf(events);
  }

  @Test
  void aPackStaysUntilItsNewestEventHasExpired() throws Exception {
    Database database = database();
    try (var writer = new Writer(database.openToWrite("test"))) {
      var packs = new EventPacks(writer);
      var sweep = new Sweep(writer, Duration.ofDays(1), Duration.ofDays(1));
      EventPacks.Address newer = packs.add(new byte[] {1}, NOON);
      packs.add(new byte[] {2}, NOON.minus(Duration.ofDays(5)));
      packs.flush();
      sweep.run(NOON.plus(Duration.ofDays(1)));
      writer.commit();
      assertThat(EventPacks.read(database, List.of(newer))).containsExactly(new byte[] {1});

      Instant later = NOON.plus(Duration.ofDays(2));
      sweep.run(later);
      writer.commit();
      assertThat(database.count("select 1 from event_packs")).isZero();

      EventPacks.Address next = packs.add(new byte[] {3}, later);
      packs.flush();
      writer.commit();
      assertThat(EventPacks.read(database, List.of(next))).containsExactly(new byte[] {3});
    }
  }

  @Test
  void aFileWithAnotherSchemaIsStartedAfresh() throws Exception {
    Database database = database();
    try (var writer = new Writer(database.openToWrite("test"))) {
      writer.run("drop table event_packs");
      writer.run("update origin set fingerprint = 'test of an earlier release'");
      writer.run("insert into offsets values ('topic', 0, 7)");
      writer.commit();
    }
    try (var writer = new Writer(database.openToWrite("test"))) {
      assertThat(writer.number("select count(*) from offsets")).isZero();
      assertThat(writer.number("select count(*) from event_packs")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5000})
  void aRunOfOneTaskTakesLittleRoomHoweverManyRecordsShareACommit(int batch) throws Exception {
    List<SpecificRecord> records =
        Simulated.run(
                """
                from: 2026-03-02
                until: 2026-03-03
                dags: [{dag_id: nightly_report, schedule: {every: 2m}, tasks: {a: {noop: true}}}]
                """)
            .events()
            .stream()
            .<SpecificRecord>map(event -> event.record())
            .toList();
    try (var model = new ReadModel(folder.resolve("console.db"))) {
      long empty = bytesOf(model);
      for (int from = 0; from < records.size(); from += batch) {
        model.take(records.subList(from, Math.min(records.size(), from + batch)));
      }
      long runs = model.database.count("select 1 from runs");
      assertThat(runs).isGreaterThan(700);
      assertThat((bytesOf(model) - empty) / runs).isLessThan(1500);
    }
  }

  private static long bytesOf(ReadModel model) {
    return model
        .database
        .first(Long.class, "select page_count * page_size from pragma_page_count, pragma_page_size")
        .orElseThrow();
  }
}
