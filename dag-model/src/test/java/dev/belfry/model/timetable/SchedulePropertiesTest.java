package dev.belfry.model.timetable;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.belfry.model.Documents;
import dev.belfry.plugin.Timetable;
import dev.belfry.text.InvalidValue;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

class SchedulePropertiesTest {
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "Europe/Berlin",
          "America/New_York",
          "America/Santiago",
          "Australia/Lord_Howe",
          "Asia/Kathmandu",
          "Africa/Casablanca");
  private static final int[][] RANGES = {{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 6}};

  /** A cron field as text, and as the set that it was made from. */
  private record Made(String text, Set<Integer> values) {}

  @Provide
  Arbitrary<Random> randoms() {
    return Arbitraries.longs().withoutEdgeCases().map(Random::new);
  }

  private static Made field(Random random, int[] range, int starsInTen, boolean mayWrap) {
    int size = range[1] - range[0] + 1;
    if (random.nextInt(10) < starsInTen) {
      return new Made(
          "*", IntStream.rangeClosed(range[0], range[1]).boxed().collect(Collectors.toSet()));
    }
    List<String> items = new ArrayList<>();
    Set<Integer> values = new HashSet<>();
    for (int count = 1 + random.nextInt(2); count > 0; count--) {
      int from = random.nextInt(size);
      int length = random.nextInt(mayWrap ? size : size - from);
      int step = 1 + random.nextInt(mayWrap ? 4 : 1);
      items.add(
          (range[0] + from)
              + (length == 0
                  ? ""
                  : "-" + (range[0] + (from + length) % size) + (step == 1 ? "" : "/" + step)));
      IntStream.iterate(0, at -> at <= length, at -> at + step)
          .forEach(at -> values.add(range[0] + (from + at) % size));
    }
    return new Made(String.join(",", items), values);
  }

  @Property(tries = 300, seed = "1", shrinking = ShrinkingMode.OFF)
  void cronAgreesWithAMinuteByMinuteReferenceAcrossClockChanges(@ForAll("randoms") Random random) {
    List<Made> fields =
        IntStream.range(0, 5)
            .mapToObj(index -> field(random, RANGES[index], index < 2 ? 3 : 7, true))
            .toList();
    String text = fields.stream().map(Made::text).collect(joining(" "));
    ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
    ZoneOffsetTransition change =
        zone.getRules().nextTransition(Documents.NOW.plus(Duration.ofDays(random.nextInt(700))));
    Instant from = (change == null ? Documents.NOW : change.getInstant()).minus(Duration.ofDays(2));
    Instant to = from.plus(Duration.ofDays(4));
    Predicate<LocalDateTime> matches =
        time -> {
          boolean day = fields.get(2).values().contains(time.getDayOfMonth());
          boolean weekday = fields.get(4).values().contains(time.getDayOfWeek().getValue() % 7);
          return fields.get(0).values().contains(time.getMinute())
              && fields.get(1).values().contains(time.getHour())
              && fields.get(3).values().contains(time.getMonthValue())
              && ((fields.get(2).text().equals("*") || fields.get(4).text().equals("*"))
                  ? (day && weekday)
                  : (day || weekday));
        };
    Stream<Instant> expected =
        fields.get(1).values().size() == 24
            ? Stream.iterate(from, time -> time.plusSeconds(60))
                .limit(6000)
                .filter(time -> matches.test(LocalDateTime.ofInstant(time, zone)))
            : Stream.iterate(LocalDateTime.ofInstant(from, zone), time -> time.plusMinutes(1))
                .limit(6000)
                .filter(matches)
                .map(time -> time.atZone(zone).toInstant());
    Timetable cron = parsed(text).timetable();
    assertThat(
            Stream.iterate(
                    cron.nextSlot(from.atZone(zone)).orElseThrow(),
                    slot -> slot.toInstant().isBefore(to),
                    slot -> cron.nextSlot(slot).orElseThrow())
                .map(ZonedDateTime::toInstant)
                .toList())
        .as("%s in %s", text, zone)
        .isEqualTo(
            expected
                .filter(time -> time.isAfter(from) && time.isBefore(to))
                .sorted()
                .distinct()
                .toList());
  }

  @Property(tries = 200, seed = "2", shrinking = ShrinkingMode.OFF)
  void cronAgreesWithAnotherLibraryOnThePlainSubset(@ForAll("randoms") Random random) {
    String text =
        IntStream.range(0, 5)
            .mapToObj(index -> index == 4 ? "*" : field(random, RANGES[index], 3, false).text())
            .collect(joining(" "));
    ZonedDateTime after =
        Documents.NOW.plusSeconds(random.nextInt(100_000_000)).atZone(ZoneOffset.UTC);
    assertThat(parsed(text).timetable().nextSlot(after))
        .as(text)
        .isEqualTo(
            ExecutionTime.forCron(
                    new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                        .parse(text))
                .nextExecution(after));
  }

  private static CronExpression parsed(String text) {
    try {
      return CronExpression.parse(text);
    } catch (InvalidValue e) {
      Assume.that(!e.getMessage().contains("can never fire"));
      throw e;
    }
  }

  private static String composition(Random random, int depth) {
    List<String> bases =
        List.of(
            "cron: '0,30 1-3 * * *'",
            "cron: '15 * * * SUN'",
            "every: 11h",
            "every: 3d",
            "business_day: [2, -1], time: '2:30'",
            "at: [2026-03-29 02:30, 2026-04-05]",
            "rrule: 'FREQ=DAILY;INTERVAL=2;BYHOUR=0,2'",
            depth == 0
                ? "every: 5h"
                : "any_of: ["
                    + composition(random, depth - 1)
                    + ", "
                    + composition(random, depth - 1)
                    + "]");
    List<String> modifiers =
        new ArrayList<>(
            List.of(
                "grace: " + random.nextInt(3000) + "m",
                "period: " + List.of("next", "1d", "5h").get(random.nextInt(3)),
                "holidays: {dates: [2026-03-09, 2026-03-27, 2026-03-30]}",
                "on_holiday: " + (random.nextBoolean() ? "next" : "previous") + "_business_day",
                "interim: {from: 2026-03-28, to: 2026-04-02 12:00, schedule: "
                    + (depth == 0 ? "none" : composition(random, 0).replace("04-05", "04-01"))
                    + "}"));
    modifiers.removeIf(any -> random.nextInt(3) > 0);
    return "{"
        + bases.get(random.nextInt(bases.size()))
        + modifiers.stream().map(modifier -> ", " + modifier).collect(joining())
        + "}";
  }

  @Property(tries = 120, seed = "3", shrinking = ShrinkingMode.OFF)
  void slotsRiseStrictlyAndAreTheSameFromWhereverOneAsks(@ForAll("randoms") Random random) {
    String keys =
        "start_date: 2026-03-01, timezone: "
            + ZONES.get(random.nextInt(ZONES.size()))
            + ", schedule: "
            + composition(random, 1);
    Schedule schedule = Documents.schedule(keys);
    Optional<Instant> slot =
        schedule.next(
            Instant.parse("2026-03-05T00:00:00Z").plus(Duration.ofDays(random.nextInt(25))));
    for (int seen = 0; seen < 25 && slot.flatMap(schedule::next).isPresent(); seen++) {
      Instant earlier = slot.get();
      Instant later = schedule.next(earlier).orElseThrow();
      assertThat(later).as(keys).isAfter(earlier);
      assertThat(
              schedule.next(
                  earlier.plusMillis(random.nextLong(Duration.between(earlier, later).toMillis()))))
          .as(keys)
          .contains(later);
      assertThat(schedule.previous(later)).as(keys).contains(earlier);
      assertThat(schedule.runAfter(later))
          .as(keys)
          .isAfterOrEqualTo(schedule.runAfter(earlier))
          .isAfterOrEqualTo(later);
      slot = Optional.of(later);
    }
  }
}
