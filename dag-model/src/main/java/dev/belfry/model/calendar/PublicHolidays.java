package dev.belfry.model.calendar;

import static java.util.Objects.requireNonNullElse;

import de.focus_shift.jollyday.core.CalendarHierarchy;
import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayCalendar;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The holidays of a country, a region or a market, from Jollyday. */
public final class PublicHolidays implements Predicate<LocalDate> {
  private static final String USE_A_FILE =
      "use the official list instead, as in {file: holidays.csv}";

  /**
   * The countries whose data agrees with Python's holidays package on the weekdays of 2025 to 2027,
   * but for two days at most or days that banks keep. Elsewhere the library lacks holidays or
   * invents them, mostly those that follow the moon.
   */
  private static final Set<String> TRUSTED =
      Set.of(
          """
      AT AU AW AX BE BG BL BM BQ BR BV CA CD CF CG CH CI CK CO CW CZ DE DK DM DO DZ EE EH ES FI
      FR GA GB GD GE GF GG GS HM HR IE IM IO IT JE JM LI LR LS LU MC MH MP MT MZ NA NC NL NO NR
      NU NZ PF PL PM PN PT PW RE RO RS SC SE SI SJ SO SX SZ TD TJ TK TL TO UG US VG VI WF YT ZA
      ZW
      """
              .split("\\s"));

  /** Countries whose national list is what their regions share, and so is nobody's calendar. */
  private static final Set<String> NEEDS_REGION = Set.of("GB");

  private static final Map<List<String>, PublicHolidays> LOADED = new ConcurrentHashMap<>();

  private final HolidayManager manager;
  private final String[] region;
  private final boolean federalUnitedStates;
  private final Map<Integer, Set<LocalDate>> years = new ConcurrentHashMap<>();

  private PublicHolidays(String calendar, String region) {
    this.manager = managerOf(calendar);
    this.federalUnitedStates = calendar.equals("US") && region.isEmpty();
    this.region = region.isEmpty() ? new String[0] : new String[] {region};
  }

  static PublicHolidays of(String calendar, @Nullable String region) {
    return LOADED.computeIfAbsent(
        List.of(calendar, requireNonNullElse(region, "")),
        key -> new PublicHolidays(key.get(0), key.get(1)));
  }

  /** Takes an ISO 3166 code or an English name, and gives the code. */
  public static String country(String text) {
    String typed = text.strip().equalsIgnoreCase("UK") ? "GB" : text.strip();
    String code =
        Arrays.stream(Locale.getISOCountries())
            .filter(typed::equalsIgnoreCase)
            .findFirst()
            .or(
                () ->
                    Arrays.stream(Locale.getISOCountries())
                        .filter(
                            iso ->
                                new Locale("", iso)
                                    .getDisplayCountry(Locale.ENGLISH)
                                    .equalsIgnoreCase(typed))
                        .findFirst())
            .orElseThrow(
                () ->
                    new InvalidValue(
                        "'" + text + "' is not a country", "use its two-letter code, such as DE"));
    if (!TRUSTED.contains(code)) {
      throw new InvalidValue("Belfry has no reliable holiday data for " + code, USE_A_FILE);
    }
    return code;
  }

  public static String market(String text) {
    List<String> markets = calendars().stream().filter(id -> id.length() > 2).toList();
    return markets.stream()
        .filter(text.strip()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidValue(
                    "Belfry has no holiday data for the market '" + text + "'",
                    Spelling.hint(text, markets).orElse(USE_A_FILE)));
  }

  /**
   * Takes a region's code, with or without its country, or its name. The library would ignore one
   * that it does not know.
   */
  public static String region(String country, String text) {
    String typed = text.strip().replaceFirst("(?i)^" + country + "-", "");
    Map<String, CalendarHierarchy> regions = regionsOf(country);
    return regions.entrySet().stream()
        .filter(
            region ->
                region.getKey().equalsIgnoreCase(typed)
                    || typed.equalsIgnoreCase(region.getValue().getDescription(Locale.ENGLISH)))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidValue(
                    "Belfry knows no region '" + text + "' of " + country,
                    regions.isEmpty() ? "leave region out, or " + USE_A_FILE : listed(regions)));
  }

  public static void requireNationalList(String country) {
    if (NEEDS_REGION.contains(country)) {
      throw new InvalidValue(
          "the holidays of " + country + " depend on the region", listed(regionsOf(country)));
    }
  }

  @Override
  public boolean test(LocalDate day) {
    return years.computeIfAbsent(day.getYear(), this::datesIn).contains(day);
  }

  /** A holiday can be observed in the year before or after its own. */
  private Set<LocalDate> datesIn(int year) {
    Stream<LocalDate> listed =
        IntStream.rangeClosed(year - 1, year + 1)
            .boxed()
            .flatMap(near -> manager.getHolidays(Year.of(near), region).stream())
            .filter(holiday -> holiday.getType() != HolidayType.OBSERVANCE)
            .map(Holiday::getDate);
    // Columbus Day is a federal holiday, which the library lists only under the states that keep
    // it.
    Stream<LocalDate> added =
        federalUnitedStates
            ? Stream.of(
                LocalDate.of(year, Month.OCTOBER, 1)
                    .with(TemporalAdjusters.dayOfWeekInMonth(2, DayOfWeek.MONDAY)))
            : Stream.empty();
    return Stream.concat(listed, added)
        .filter(date -> date.getYear() == year)
        .collect(Collectors.toSet());
  }

  private static String listed(Map<String, CalendarHierarchy> regions) {
    return "set region to one of " + String.join(", ", regions.keySet()).toUpperCase(Locale.ROOT);
  }

  private static Map<String, CalendarHierarchy> regionsOf(String country) {
    return new TreeMap<>(managerOf(country).getCalendarHierarchy().getChildren());
  }

  private static List<String> calendars() {
    return Arrays.stream(HolidayCalendar.values()).map(HolidayCalendar::getId).toList();
  }

  private static HolidayManager managerOf(String calendar) {
    return HolidayManager.getInstance(ManagerParameters.create(calendar.toLowerCase(Locale.ROOT)));
  }
}
