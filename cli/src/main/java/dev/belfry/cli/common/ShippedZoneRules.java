package dev.belfry.cli.common;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Gives {@code java.time} the time zone rules that Belfry ships, since a JDK's are as old as the
 * JDK.
 */
public final class ShippedZoneRules extends ZoneRulesProvider {

  /** Names that the JDK has and the shipped data lacks. Their rules never change. */
  private static final Set<String> FIXED = Set.of("UTC", "GMT", "GMT0");

  private static final List<String> SYSTEM_V =
      List.of(
          "AST4", "AST4ADT", "EST5", "EST5EDT", "CST6", "CST6CDT", "MST7", "MST7MDT", "PST8",
          "PST8PDT", "YST9", "YST9YDT", "HST10");

  @Override
  protected Set<String> provideZoneIds() {
    Set<String> ids = new HashSet<>(org.threeten.bp.zone.ZoneRulesProvider.getAvailableZoneIds());
    ids.addAll(FIXED);
    SYSTEM_V.forEach(name -> ids.add("SystemV/" + name));
    return ids;
  }

  @Override
  protected ZoneRules provideRules(String zoneId, boolean forCaching) {
    if (FIXED.contains(zoneId)) {
      return ZoneOffset.UTC.getRules();
    }
    return zoneId.startsWith("SystemV/")
        ? systemV(zoneId)
        : converted(org.threeten.bp.zone.ZoneRulesProvider.getRules(zoneId, false));
  }

  /**
   * Its name has the hours behind UTC. Summer time lasts from the last Sunday of April to that of
   * October.
   */
  private static ZoneRules systemV(String zoneId) {
    int hours = -Integer.parseInt(zoneId.replaceAll("\\D", ""));
    ZoneOffset winter = ZoneOffset.ofHours(hours);
    ZoneOffset summer = ZoneOffset.ofHours(hours + 1);
    ZoneOffsetTransitionRule spring = lastSundayOf(Month.APRIL, winter, winter, summer);
    ZoneOffsetTransitionRule autumn = lastSundayOf(Month.OCTOBER, winter, summer, winter);
    return zoneId.endsWith("DT")
        ? ZoneRules.of(
            winter,
            winter,
            List.of(),
            List.of(spring.createTransition(1900), autumn.createTransition(1900)),
            List.of(spring, autumn))
        : winter.getRules();
  }

  private static ZoneOffsetTransitionRule lastSundayOf(
      Month month, ZoneOffset standard, ZoneOffset before, ZoneOffset after) {
    return ZoneOffsetTransitionRule.of(
        month,
        -1,
        DayOfWeek.SUNDAY,
        LocalTime.of(2, 0),
        false,
        ZoneOffsetTransitionRule.TimeDefinition.WALL,
        standard,
        before,
        after);
  }

  private static ZoneRules converted(org.threeten.bp.zone.ZoneRules rules) {
    org.threeten.bp.Instant beginning =
        org.threeten.bp.Instant.ofEpochSecond(Integer.MIN_VALUE * 10L);
    ZoneOffset firstStandard = offset(rules.getStandardOffset(beginning));
    List<ZoneOffsetTransition> standard = new ArrayList<>();
    List<ZoneOffsetTransition> wall = new ArrayList<>();
    ZoneOffset lastStandard = firstStandard;
    for (org.threeten.bp.zone.ZoneOffsetTransition change : rules.getTransitions()) {
      wall.add(
          transition(
              change.toEpochSecond(),
              offset(change.getOffsetBefore()),
              offset(change.getOffsetAfter())));
      ZoneOffset nextStandard = offset(rules.getStandardOffset(change.getInstant()));
      if (!nextStandard.equals(lastStandard)) {
        standard.add(transition(change.toEpochSecond(), lastStandard, nextStandard));
      }
      lastStandard = nextStandard;
    }
    return ZoneRules.of(
        firstStandard,
        offset(rules.getOffset(beginning)),
        standard,
        wall,
        rules.getTransitionRules().stream().map(ShippedZoneRules::yearly).toList());
  }

  @Override
  protected NavigableMap<String, ZoneRules> provideVersions(String zoneId) {
    return new TreeMap<>(
        Map.of(
            org.threeten.bp.zone.ZoneRulesProvider.getVersions("Etc/UTC").lastKey(),
            provideRules(zoneId, false)));
  }

  private static ZoneOffsetTransition transition(long second, ZoneOffset before, ZoneOffset after) {
    return ZoneOffsetTransition.of(LocalDateTime.ofEpochSecond(second, 0, before), before, after);
  }

  private static ZoneOffsetTransitionRule yearly(
      org.threeten.bp.zone.ZoneOffsetTransitionRule rule) {
    return ZoneOffsetTransitionRule.of(
        Month.of(rule.getMonth().getValue()),
        rule.getDayOfMonthIndicator(),
        rule.getDayOfWeek() == null ? null : DayOfWeek.of(rule.getDayOfWeek().getValue()),
        LocalTime.ofSecondOfDay(rule.getLocalTime().toSecondOfDay()),
        rule.isMidnightEndOfDay(),
        ZoneOffsetTransitionRule.TimeDefinition.valueOf(rule.getTimeDefinition().name()),
        offset(rule.getStandardOffset()),
        offset(rule.getOffsetBefore()),
        offset(rule.getOffsetAfter()));
  }

  private static ZoneOffset offset(org.threeten.bp.ZoneOffset offset) {
    return ZoneOffset.ofTotalSeconds(offset.getTotalSeconds());
  }
}
