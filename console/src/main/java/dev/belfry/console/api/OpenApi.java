package dev.belfry.console.api;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The OpenAPI 3.1 document, made from the endpoints and the records that they answer with. */
final class OpenApi {
  private static final Set<String> WHOLE_NUMBERS = Set.of("offset", "limit", "attempt");
  private static final Map<String, Object> FAILURE =
      json("Why it failed", object(Map.of("message", Map.of("type", "string"))));

  private OpenApi() {}

  static Map<String, Object> describe(List<Endpoint> endpoints) {
    Map<String, Map<String, Object>> paths = new LinkedHashMap<>();
    endpoints.forEach(
        endpoint ->
            paths
                .computeIfAbsent(endpoint.path(), path -> new LinkedHashMap<>())
                .put(endpoint.method().toLowerCase(Locale.ROOT), operation(endpoint)));
    return Map.of(
        "openapi",
        "3.1.0",
        "info",
        Map.of("title", "Belfry", "version", "1"),
        "servers",
        List.of(Map.of("url", Api.ROOT)),
        "paths",
        paths,
        "security",
        List.of(Map.of("token", List.of())),
        "components",
        Map.of("securitySchemes", Map.of("token", Map.of("type", "http", "scheme", "bearer"))));
  }

  private static Map<String, Object> operation(Endpoint endpoint) {
    Stream<Object> inPath =
        Pattern.compile("\\{(\\w+)}")
            .matcher(endpoint.path())
            .results()
            .map(match -> parameter(match.group(1), "path"));
    Map<String, Object> item = schemaOf(endpoint.result());
    Map<String, Object> result =
        endpoint.paged()
            ? object(
                Map.of(
                    "items",
                    Map.of("type", "array", "items", item),
                    "next_offset",
                    Map.of("type", List.of("integer", "null")),
                    "next_cursor",
                    Map.of("type", List.of("string", "null")),
                    "previous_cursor",
                    Map.of("type", List.of("string", "null")),
                    "total",
                    Map.of("type", List.of("integer", "null"))))
            : item;
    Map<String, Object> responses =
        new TreeMap<>(Map.of("200", json(endpoint.summary(), result), "default", FAILURE));
    Map<String, Object> operation =
        new TreeMap<>(
            Map.of(
                "summary",
                endpoint.summary(),
                "responses",
                responses,
                "parameters",
                Stream.concat(
                        inPath, endpoint.query().stream().map(name -> parameter(name, "query")))
                    .toList()));
    if (!endpoint.body().isEmpty()) {
      Map<String, Object> fields = properties(CommandBody.class);
      fields.keySet().retainAll(endpoint.body());
      operation.put(
          "requestBody",
          json(
              "Every field is optional unless the command needs it",
              Map.of("type", "object", "properties", fields, "additionalProperties", false)));
      responses.put("409", json("The scheduler refused it", result));
    }
    return operation;
  }

  private static Object parameter(String name, String place) {
    return Map.of(
        "name",
        name,
        "in",
        place,
        "required",
        place.equals("path"),
        "schema",
        Map.of("type", WHOLE_NUMBERS.contains(name) ? "integer" : "string"));
  }

  private static Map<String, Object> json(String description, Map<String, Object> schema) {
    return Map.of(
        "description",
        description,
        "content",
        Map.of("application/json", Map.of("schema", schema)));
  }

  private static Map<String, Object> object(Map<String, Object> properties) {
    return Map.of(
        "type", "object", "properties", properties, "required", List.copyOf(properties.keySet()));
  }

  private static Map<String, Object> properties(Class<?> type) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (RecordComponent field : type.getRecordComponents()) {
      boolean holdsJson = field.getAccessor().isAnnotationPresent(JsonRawValue.class);
      properties.put(
          PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(field.getName()),
          holdsJson
              ? Map.of("type", List.of("object", "array"))
              : schemaOf(field.getAnnotatedType()));
    }
    return properties;
  }

  private static Map<String, Object> schemaOf(AnnotatedType type) {
    Class<?> raw =
        (Class<?>)
            (type.getType() instanceof ParameterizedType generic
                ? generic.getRawType()
                : type.getType());
    Map<String, Object> schema =
        new TreeMap<>(
            raw == List.class
                ? Map.of(
                    "type",
                    "array",
                    "items",
                    schemaOf(
                        ((AnnotatedParameterizedType) type).getAnnotatedActualTypeArguments()[0]))
                : schemaOf(raw));
    if (type.isAnnotationPresent(Nullable.class)) {
      schema.compute("type", (key, plain) -> List.of(plain, "null"));
    }
    return schema;
  }

  private static Map<String, Object> schemaOf(Class<?> type) {
    if (type.isRecord()) {
      return object(properties(type));
    }
    if (type == Instant.class) {
      return Map.of("type", "string", "format", "date-time");
    }
    return Map.of(
        "type",
        type == String.class
            ? "string"
            : type == Map.class
                ? "object"
                : type == boolean.class || type == Boolean.class ? "boolean" : "integer");
  }
}
