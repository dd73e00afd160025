package dev.belfry.embedded;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.schemas.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of Confluent's Schema Registry API that its serializers, and the tools built on them,
 * call.
 */
final class RegistryApi {
  /**
   * @param path the parts of the path that the route's stars stand for
   */
  record Call(List<String> path, Map<String, @Nullable Object> body, RegistryQuery query) {
    String schema() {
      if (!(body.get("schema") instanceof String schema)
          || !"AVRO".equals(requireNonNullElse(body.get("schemaType"), "AVRO"))
          || (body.get("references") instanceof List<?> references && !references.isEmpty())) {
        throw new RegistryError(42201, "This registry takes one Avro schema, without references.");
      }
      return schema;
    }
  }

  private final SchemaStore store;
  private final Map<String, Function<Call, Object>> routes = new LinkedHashMap<>();

  RegistryApi(SchemaStore store) {
    this.store = store;
    routes.put("GET ", call -> Map.of());
    routes.put("GET associations/resources/*/*", call -> List.of());
    routes.put(
        "GET subjects",
        call -> call.query().page(selected(call).map(SchemaStore.Version::subject).distinct()));
    routes.put(
        "GET subjects/*/versions",
        call ->
            call.query()
                .page(
                    store.versions(call.path().get(0)).stream().map(SchemaStore.Version::version)));
    routes.put("GET subjects/*/versions/*", call -> full(version(call)));
    routes.put("GET subjects/*/versions/*/schema", call -> bare(version(call)));
    routes.put("GET subjects/*/versions/*/referencedby", call -> List.of());
    routes.put(
        "POST subjects/*/versions",
        call -> full(store.register(call.path().get(0), call.schema())));
    routes.put("POST subjects/*", this::lookUp);
    routes.put("GET schemas", call -> call.query().page(selected(call).map(RegistryApi::full)));
    routes.put("GET schemas/types", call -> List.of("AVRO"));
    routes.put("GET schemas/ids/*", call -> full(withId(call).get(0)));
    routes.put("GET schemas/ids/*/schema", call -> bare(withId(call).get(0)));
    routes.put(
        "GET schemas/ids/*/subjects",
        call -> call.query().page(withId(call).stream().map(SchemaStore.Version::subject)));
    routes.put(
        "GET schemas/ids/*/versions",
        call ->
            call.query()
                .page(
                    withId(call).stream()
                        .map(
                            found ->
                                Map.of("subject", found.subject(), "version", found.version()))));
    routes.put(
        "GET schemas/guids/*",
        call -> full(matching(found -> found.guid().toString().equals(call.path().get(0))).get(0)));
    routes.put(
        "POST compatibility/subjects/*/versions",
        call -> verdict(store.conflicts(call.path().get(0), call.schema(), null)));
    routes.put(
        "POST compatibility/subjects/*/versions/*",
        call -> verdict(store.conflicts(call.path().get(0), call.schema(), version(call))));
    List.of("config", "config/*")
        .forEach(
            path ->
                routes.putAll(Map.of("GET " + path, this::level, "PUT " + path, this::setLevel)));
    List.of("mode", "mode/*")
        .forEach(path -> routes.put("GET " + path, call -> Map.of("mode", "READWRITE")));
    routes.put("GET contexts", call -> List.of("."));
  }

  Object answer(
      String method,
      List<String> segments,
      Map<String, @Nullable Object> body,
      RegistryQuery query) {
    if (method.equals("DELETE")) {
      throw new RegistryError(
          42205, "This registry deletes nothing, because old events need their schemas.");
    }
    for (Map.Entry<String, Function<Call, Object>> route : routes.entrySet()) {
      String[] parts = route.getKey().split(" ", -1);
      List<String> pattern = parts[1].isEmpty() ? List.of() : List.of(parts[1].split("/"));
      if (parts[0].equals(method)
          && pattern.size() == segments.size()
          && IntStream.range(0, pattern.size())
              .allMatch(
                  at -> pattern.get(at).equals("*") || pattern.get(at).equals(segments.get(at)))) {
        return route
            .getValue()
            .apply(
                new Call(
                    IntStream.range(0, pattern.size())
                        .filter(at -> pattern.get(at).equals("*"))
                        .mapToObj(segments::get)
                        .toList(),
                    body,
                    query));
      }
    }
    throw new RegistryError(404, "Not found.");
  }

  private Stream<SchemaStore.Version> selected(Call call) {
    return store.all().stream()
        .filter(found -> call.query().selects(found.subject()))
        .filter(
            found ->
                !call.query().flag("latestOnly")
                    || found.version() == store.versions(found.subject()).size());
  }

  private Object lookUp(Call call) {
    String subject = store.versions(call.path().get(0)).get(0).subject();
    return full(
        store
            .find(subject, call.schema())
            .orElseThrow(() -> new RegistryError(40403, "Schema not found.")));
  }

  private SchemaStore.Version version(Call call) {
    List<SchemaStore.Version> versions = store.versions(call.path().get(0));
    String wanted = call.path().get(1);
    if (wanted.equals("latest") || wanted.equals("-1")) {
      return versions.get(versions.size() - 1);
    }
    if (!wanted.matches("[1-9]\\d{0,8}")) {
      throw new RegistryError(42202, "'" + wanted + "' is no version.");
    }
    return versions.stream()
        .skip(Integer.parseInt(wanted) - 1L)
        .findFirst()
        .orElseThrow(() -> new RegistryError(40402, "Version " + wanted + " not found."));
  }

  private List<SchemaStore.Version> withId(Call call) {
    return matching(found -> Integer.toString(found.id()).equals(call.path().get(0)));
  }

  private List<SchemaStore.Version> matching(Predicate<SchemaStore.Version> test) {
    List<SchemaStore.Version> found = store.all().stream().filter(test).toList();
    if (found.isEmpty()) {
      throw new RegistryError(40403, "Schema not found.");
    }
    return found;
  }

  private Object level(Call call) {
    boolean mayFallBack = call.query().flag("defaultToGlobal");
    return Map.of(
        "compatibilityLevel",
        store
            .level(subjectOf(call))
            .or(() -> store.level(SchemaStore.GLOBAL).filter(any -> mayFallBack))
            .orElseThrow(
                () ->
                    new RegistryError(
                        40408, "The subject has no compatibility level of its own.")));
  }

  private Object setLevel(Call call) {
    String level = String.valueOf(call.body().get("compatibility")).toUpperCase(Locale.ROOT);
    store.setLevel(subjectOf(call), level);
    return Map.of("compatibility", level);
  }

  private static String subjectOf(Call call) {
    return call.path().isEmpty() ? SchemaStore.GLOBAL : call.path().get(0);
  }

  private static Object verdict(List<String> conflicts) {
    return Map.of("is_compatible", conflicts.isEmpty(), "messages", conflicts);
  }

  private static Object bare(SchemaStore.Version version) {
    return requireNonNull(Json.read(version.schema()));
  }

  private static Object full(SchemaStore.Version version) {
    return Map.of(
        "subject",
        version.subject(),
        "version",
        version.version(),
        "id",
        version.id(),
        "guid",
        version.guid().toString(),
        "schemaType",
        "AVRO",
        "schema",
        version.schema());
  }
}
