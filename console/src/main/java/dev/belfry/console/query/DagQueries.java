package dev.belfry.console.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.console.store.Database;
import dev.belfry.console.store.Definition;
import dev.belfry.console.store.Definitions;
import dev.belfry.model.timetable.PlannedSlot;
import dev.belfry.schemas.Json;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** DAGs, their versions and their slots. */
public record DagQueries(Database database, Definitions definitions) {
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
      List<String> outdatedErrors) {}

  public record VersionInfo(int dagVersion, @Nullable Instant publishedAt, String document) {}

  public record SkipInfo(
      Instant firstSkipped, Instant lastSkipped, long skippedCount, String cause) {}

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
      @Nullable String errors) {}

  public Page<DagInfo> search(Filter filter, Page.Request page) {
    var where =
        new Conditions()
            .and("published = ?", true)
            .and("owner = ?", filter.owner())
            .and("exists (select 1 from json_each(tags) where value = ?)", filter.tag());
    Arrays.stream(requireNonNullElse(filter.text(), "").toLowerCase(Locale.ROOT).split("\\s+"))
        .filter(word -> !word.isEmpty())
        .limit(10)
        .forEach(word -> where.and("instr(search, ?)", word));
    return page.of(
            database.list(
                DagRecord.class,
                "select * from dags" + where.sql() + " order by dag_id" + page.sql(),
                where.arguments()))
        .map(this::infoOf);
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
    return page.of(
        database.list(
            VersionInfo.class,
            "select dag_version, published_at, coalesce(document, '# The text of this version is no longer kept.') as document from versions where dag_id = ? order by dag_version desc"
                + page.sql(),
            get(dagId).dagId()));
  }

  /** Those that overlap a range, newest first. */
  public Page<SkipInfo> skips(
      String dagId, @Nullable Instant from, @Nullable Instant to, Page.Request page) {
    var where =
        new Conditions()
            .and("dag_id = ?", get(dagId).dagId())
            .and("last_skipped >= ?", from)
            .and("first_skipped <= ?", to);
    return page.of(
        database.list(
            SkipInfo.class,
            "select * from skips" + where.sql() + " order by first_skipped desc" + page.sql(),
            where.arguments()));
  }

  /** By default, those that are not yet due. */
  public List<PlannedSlot> slots(String dagId, int version, @Nullable Instant after, int count) {
    return definition(dagId, version).stream()
        .flatMap(
            found ->
                found
                    .slotsAfter(after != null ? after : found.futureAfter(Instant.now()), count)
                    .stream()
                    .map(slot -> PlannedSlot.of(requireNonNull(found.schedule()), slot)))
        .toList();
  }

  private DagInfo infoOf(DagRecord row) {
    Optional<Definition> definition = definition(row.dagId(), row.dagVersion());
    Instant next =
        definition
            .filter(any -> row.published())
            .flatMap(
                found ->
                    found.slotsAfter(found.futureAfter(Instant.now()), 1).stream()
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
        definition.map(Definition::outdated).orElse(List.of()));
  }

  static List<String> strings(@Nullable String json) {
    return json != null && Json.read(json) instanceof List<?> items
        ? items.stream().map(String::valueOf).toList()
        : List.of();
  }
}
