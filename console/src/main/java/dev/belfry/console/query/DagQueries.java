package dev.belfry.console.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.store.Database;
import dev.belfry.console.store.Definition;
import dev.belfry.console.store.Definitions;
import dev.belfry.model.Limits;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.schemas.Json;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** DAGs, their versions and their slots. */
public record DagQueries(Database database, Definitions definitions, Clock clock) {
  /**
   * How many slots of a row of skips still have no run. Runs that were there before the skip were
   * never counted.
   */
  static final String UNFILLED =
      """
      max(0, skipped_count - (select count(*) from runs r where r.dag_id = skips.dag_id and logical_date between first_skipped and last_skipped
        and run_type in ('scheduled', 'backfill') and created_at >= skips.occurred_at))""";

  public record DagInfo(
      String dagId,
      int dagVersion,
      boolean paused,
      boolean deleted,
      @Nullable String description,
      @Nullable String owner,
      @Nullable String source,
      List<String> tags,
      @Nullable String schedule,
      String timezone,
      @Nullable Instant nextRunAfter,
      boolean allowManual,
      Map<String, @Nullable Object> params,
      List<String> rejectedErrors,
      @Nullable Instant usedThrough,
      List<String> outdatedErrors) {}

  public record VersionInfo(int dagVersion, @Nullable Instant publishedAt, String document) {}

  public record Published(int dagVersion, @Nullable Instant publishedAt) {}

  /** Those of its slots are unfilled that have not been given a run since. */
  public record SkipInfo(
      Instant firstSkipped, Instant lastSkipped, long skippedCount, String cause, long unfilled) {}

  public record Filter(@Nullable String text, @Nullable String owner, @Nullable String tag) {}

  record DagRecord(
      String dagId,
      int dagVersion,
      boolean paused,
      boolean published,
      @Nullable String description,
      @Nullable String owner,
      @Nullable String source,
      String tags,
      @Nullable String schedule,
      String timezone,
      @Nullable Instant usedThrough,
      @Nullable String errors) {}

  public Page<DagInfo> search(Filter filter, Page.Request page) {
    Selection rows =
        Selection.of("dags")
            .and("published")
            .and("owner = ?", filter.owner())
            .and("exists (select 1 from json_each(tags) where value = ?)", filter.tag());
    for (String word :
        Arrays.stream(requireNonNullElse(filter.text(), "").toLowerCase(Locale.ROOT).split("\\s+"))
            .filter(word -> !word.isEmpty())
            .limit(10)
            .toList()) {
      rows = rows.and("instr(search, ?)", word);
    }
    var keyset = new Keyset(database, rows, "dag_id", List.of("dag_id"), false);
    return keyset
        .page(
            page,
            keyset.count(Integer.MAX_VALUE),
            DagRecord.class,
            "select dags.* from json_each(?) wanted cross join dags on dag_id = value")
        .map(this::infoOf);
  }

  /** What someone means who types this: the DAG of that id, or else all whose id has it. */
  public DagChoice choose(@Nullable String typed) {
    if (typed == null || database.count("select 1 from dags where dag_id = ?", typed) > 0) {
      return DagChoice.exactly(typed);
    }
    var several = new DagChoice(null, StringUtils.left(typed, Limits.ID_LENGTH));
    Selection rows = several.narrow(Selection.of("dags"), "dag_id");
    List<String> found =
        database.list(String.class, rows.select("dag_id") + " limit 2", rows.arguments().toArray());
    return found.size() == 1 ? DagChoice.exactly(found.get(0)) : several;
  }

  /** UTC if there is no such DAG. */
  public ZoneId zoneOf(@Nullable String dagId) {
    return ZoneId.of(
        database
            .first(String.class, "select timezone from dags where dag_id = ?", dagId)
            .orElse("UTC"));
  }

  /** Null if its first version's event has expired. */
  public @Nullable Instant firstPublishedAt(String dagId) {
    return database
        .first(
            Instant.class,
            "select published_at from versions where dag_id = ? and dag_version = 1",
            dagId)
        .orElse(null);
  }

  public DagInfo get(String dagId) {
    return database
        .first(
            DagRecord.class,
            "select * from dags where dag_id = ? and dag_version is not null",
            dagId)
        .map(this::infoOf)
        .orElseThrow(() -> new NotFound("DAG " + dagId));
  }

  public Optional<Definition> definition(String dagId, int version) {
    return definitions.of(
        dagId,
        version,
        () ->
            database
                .first(
                    Definitions.Known.class,
                    "select stored, document from versions where dag_id = ? and dag_version = ?",
                    dagId,
                    version)
                .orElse(new Definitions.Known(null, null)));
  }

  public Page<VersionInfo> versions(String dagId, Page.Request page) {
    return history(get(dagId).dagId(), page)
        .map(
            version ->
                new VersionInfo(
                    version.dagVersion(),
                    version.publishedAt(),
                    document(dagId, version.dagVersion())
                        .orElse("# The text of this version is no longer kept.")));
  }

  /** Their numbers and times alone, newest first. */
  public Page<Published> history(String dagId, Page.Request page) {
    var keyset =
        new Keyset(
            database,
            Selection.of("versions").and("dag_id = ?", dagId),
            "rowid",
            List.of("dag_version"),
            true);
    return keyset.page(
        page,
        keyset.count(Page.MAX_COUNTED),
        Published.class,
        "select dag_version, published_at from json_each(?) wanted cross join versions on versions.rowid = value");
  }

  /** Empty if its text is no longer kept. */
  public Optional<String> document(String dagId, int version) {
    return database.first(
        String.class,
        "select document from versions where dag_id = ? and dag_version = ?",
        dagId,
        version);
  }

  /** Those that overlap a range, newest first. */
  public Page<SkipInfo> skips(
      String dagId, @Nullable Instant from, @Nullable Instant to, Page.Request page) {
    var keyset =
        new Keyset(
            database,
            Selection.of("skips")
                .and("dag_id = ?", dagId)
                .and("last_skipped >= ?", from)
                .and("first_skipped <= ?", to),
            "rowid",
            List.of("first_skipped"),
            true);
    return keyset.page(
        page,
        keyset.count(Page.MAX_COUNTED),
        SkipInfo.class,
        "select skips.*, "
            + UNFILLED
            + " unfilled from json_each(?) wanted cross join skips on skips.rowid = value");
  }

  /** By default, those that are not yet due. */
  public List<PlannedSlot> slots(DagInfo dag, @Nullable Instant after, int count) {
    return definition(dag.dagId(), dag.dagVersion()).stream()
        .flatMap(
            found ->
                found
                    .slotsAfter(
                        after != null
                            ? after
                            : found.futureAfter(clock.instant(), dag.usedThrough()),
                        count)
                    .stream()
                    .map(slot -> PlannedSlot.of(requireNonNull(found.schedule()), slot)))
        .toList();
  }

  private DagInfo infoOf(DagRecord row) {
    Optional<Definition> definition = definition(row.dagId(), row.dagVersion());
    Instant next =
        definition
            .filter(any -> row.published() && !row.paused())
            .flatMap(
                found ->
                    found
                        .slotsAfter(found.futureAfter(clock.instant(), row.usedThrough()), 1)
                        .stream()
                        .findFirst()
                        .map(slot -> requireNonNull(found.schedule()).runAfter(slot)))
            .orElse(null);
    return new DagInfo(
        row.dagId(),
        row.dagVersion(),
        row.paused(),
        !row.published(),
        row.description(),
        row.owner(),
        row.source(),
        strings(row.tags()),
        row.schedule(),
        row.timezone(),
        next,
        definition.map(found -> found.dag().scheduling().allowManual()).orElse(true),
        definition.map(found -> found.dag().params()).orElse(Map.of()),
        row.errors() == null
            ? List.of()
            : strings(
                database
                    .first(
                        String.class, "select errors from rejections where dag_id = ?", row.dagId())
                    .orElse(null)),
        row.usedThrough(),
        definition.map(Definition::outdated).orElse(List.of()));
  }

  static List<String> strings(@Nullable String json) {
    return json != null && Json.read(json) instanceof List<?> items
        ? items.stream().map(String::valueOf).toList()
        : List.of();
  }
}
