package dev.belfry.cli.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShippedZoneRulesTest {
  private final ShippedZoneRules provider = new ShippedZoneRules();

  @Test
  void everyZoneKeepsItsOffsetsOnTheWayIntoJavaTime() {
    for (String zone : org.threeten.bp.ZoneId.getAvailableZoneIds()) {
      ZoneRules rules = provider.provideRules(zone, false);
      org.threeten.bp.zone.ZoneRules original = org.threeten.bp.ZoneId.of(zone).getRules();
      for (org.threeten.bp.zone.ZoneOffsetTransition change =
              original.nextTransition(org.threeten.bp.Instant.EPOCH);
          change != null && change.getDateTimeAfter().getYear() < 2060;
          change = original.nextTransition(change.getInstant())) {
        Instant at = Instant.ofEpochSecond(change.toEpochSecond());
        assertThat(
                List.of(rules.getOffset(at.minusSeconds(1)).getId(), rules.getOffset(at).getId()))
            .as(zone + " " + at)
            .containsExactly(change.getOffsetBefore().getId(), change.getOffsetAfter().getId());
      }
    }
  }

  @Test
  void itKnowsEveryZoneThatADagMayAlreadyName() {
    assertThat(provider.provideZoneIds()).containsAll(ZoneId.getAvailableZoneIds());
    for (String zone : List.of("UTC", "SystemV/HST10", "SystemV/EST5EDT")) {
      assertThat(
              Stream.iterate(
                      Instant.parse("2027-01-01T06:00:00Z"), time -> time.plus(Duration.ofDays(1)))
                  .limit(365))
          .allMatch(
              time ->
                  provider
                      .provideRules(zone, false)
                      .getOffset(time)
                      .equals(ZoneId.of(zone).getRules().getOffset(time)));
    }
  }

  @Test
  void vancouverNoLongerChangesItsClocks() {
    assertThat(
            provider
                .provideRules("America/Vancouver", false)
                .getOffset(Instant.parse("2027-01-15T12:00:00Z")))
        .isEqualTo(ZoneOffset.ofHours(-7));
  }
}
